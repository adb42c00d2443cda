import * as z from "zod";
import { Memory, MemorySaved } from "../../../../schema/memory.ts";
import { Id } from "../../../../schema/values.ts";
import { personalMemories } from "../../../agents/memory/personal.ts";
import { recordInAccount } from "../../../core/accounts/accounts.ts";
import { type Endpoint, endpoint, projectEndpoint } from "../../requests/endpoint.ts";

const reply = z.object({ memories: z.array(Memory) });
const body = MemorySaved.extend({ id: Id.describe("The id of an existing memory replaces it") });

export const memoryRoutes: Endpoint[] = [
  projectEndpoint(
    { method: "get", path: "/projects/{id}/memories", summary: "What agents remember in this project", reply },
    async ({ session }) => ({ memories: [...session.visible.memories.values()] }),
  ),

  projectEndpoint(
    { method: "post", path: "/projects/{id}/memories", summary: "Add or edit a project's memory", body, status: 204 },
    async ({ session, body }) =>
      void (await session.commit(() => ({ events: [{ type: "memory.saved", data: body }] }))),
  ),

  projectEndpoint(
    { method: "delete", path: "/projects/{id}/memories/{memory}", summary: "Forget a project's memory", status: 204 },
    async ({ session, param }) =>
      void (await session.commit(() => ({ events: [{ type: "memory.forgotten", data: { id: param("memory") } }] }))),
  ),

  endpoint(
    { method: "get", path: "/me/memories", summary: "What agents remember of the caller", reply },
    async ({ store, identity }) => ({ memories: await personalMemories(store, identity.account) }),
  ),

  endpoint(
    { method: "post", path: "/me/memories", summary: "Add or edit a personal memory", body, status: 204 },
    async ({ store, identity, body }) =>
      void (await recordInAccount(store, identity.account, { type: "memory.saved", data: body })),
  ),

  endpoint(
    { method: "delete", path: "/me/memories/{memory}", summary: "Forget a personal memory", status: 204 },
    async ({ store, identity, param }) =>
      void (await recordInAccount(store, identity.account, {
        type: "memory.forgotten",
        data: { id: param("memory") },
      })),
  ),
];
