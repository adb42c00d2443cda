import { on } from "node:events";
import { type Api, connect, type LoggedEvent, Refused } from "../../client/sdk/index.ts";

/** Every event after `after`, for as long as the token is good, across reconnections and without gaps. */
export async function* follow(api: Api, id: string, after: number): AsyncGenerator<LoggedEvent> {
  const project = await connect({ url: api.url, token: api.token, project: id });
  const changes = new EventTarget();
  const notify = (): boolean => changes.dispatchEvent(new Event("news"));
  project.on("change", notify);
  project.on("status", notify);
  let seq = after;
  try {
    for await (const _ of on(changes, "news")) {
      if (project.denial) throw new Refused(project.denial);
      try {
        for await (const event of api.events(id, seq, project.confirmed.seq)) {
          seq = event.seq;
          yield event;
        }
      } catch {
        // The socket has failed too. Its status changes when it reconnects, which resumes this loop.
        project.reconnect();
      }
    }
  } finally {
    project.close();
  }
}
