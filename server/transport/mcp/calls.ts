import type { CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { isActive } from "../../../projections/canvas/runs.ts";
import type { StepRecord } from "../../../projections/trajectories/journal.ts";
import { conflict, notFound, parseOrRefuse, Refused } from "../../../schema/refusal.ts";
import { Words } from "../../../schema/run.ts";
import type { Observation } from "../../../schema/step.ts";
import { personalMemories, personBehind } from "../../agents/memory/personal.ts";
import { jpegOf } from "../../agents/models/exchange.ts";
import { MOST_PICTURES } from "../../agents/models/prompt.ts";
import { checkTool } from "../../agents/plugins/permission.ts";
import { jsonSchemaOf, TASK_TOOL_NAMES } from "../../agents/plugins/tool-listing.ts";
import { feedbackLines } from "../../agents/prompt/prompt-sections.ts";
import type { Runtime } from "../../agents/runtime.ts";
import type { RunSession } from "../../agents/session/run-session.ts";
import { readCanvas } from "../../agents/tools/canvas/read.ts";
import { skillsFor } from "../../agents/tools/run/skill.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { latestRunOf, outsideRun, submit } from "./outside-run.ts";

/** Clients give up on a request after a minute, and a person may take longer. */
const WAIT_SECONDS = 45;
const FEEDBACK_BYTES = 8_000;
/** Large enough that the smallest type on a sheet of four slides can be read. */
const PICTURE_SIDE = 1_568;

const Task = z.strictObject({ request: Words.describe("What you were asked to do") });
const Wait = z.strictObject({ seconds: z.number().min(0).max(WAIT_SECONDS).default(WAIT_SECONDS) });

/** What stands in, over MCP, for starting a run and for a call that blocks. */
export const TASK_TOOLS = [
  {
    name: TASK_TOOL_NAMES.begin,
    description:
      "Call this first for each request. People see it, and can undo its work as one. Returns the canvas, memories and skills.",
    input: jsonSchemaOf(Task),
  },
  {
    name: TASK_TOOL_NAMES.wait,
    description: "Get the result of your last call, if it was still waiting for a person or a job.",
    input: jsonSchemaOf(Wait),
  },
];

export const resultOf = (value: Record<string, unknown>, isError = false): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
  structuredContent: JSON.parse(JSON.stringify(value)),
  isError,
});

/** The step's observation, with the feedback that has come since the step before. */
async function report(
  session: RunSession,
  step: StepRecord,
  seconds: number,
  signal: AbortSignal,
  more: object = {},
): Promise<CallToolResult> {
  const isOver = (): boolean => step.ended !== undefined || !isActive(session.run);
  if (!isOver()) await session.within(seconds, isOver, signal);
  const { run, journal, services } = session;
  const { ended } = step;
  if (!ended && !isActive(run))
    return resultOf({ error: "interrupted", detail: `Your run was ${run.status}. ${run.reason ?? ""}` }, true);
  if (!ended) {
    const waitingFor = run.approval ? "a person's approval" : run.question ? "a person's answer" : "the tool";
    return resultOf({ waitingFor, detail: "It goes on. Call wait for its result, and do not call it again." });
  }
  const { failure, summary, result, warnings, images = [] } = await session.blob<Observation>(ended.observation);
  const since = journal.steps[journal.steps.indexOf(step) - 1]?.ended?.seq ?? 0;
  const fresh = run.feedback.filter(({ seq }) => seq > since && seq <= ended.seq);
  const feedback = fresh.length > 0 ? feedbackLines(session, fresh, FEEDBACK_BYTES) : undefined;
  const told = resultOf(
    { ...(failure ? { error: failure, detail: summary } : { done: summary }), result, warnings, feedback, ...more },
    failure !== undefined,
  );
  const pictures = await Promise.allSettled(
    images.slice(0, MOST_PICTURES).map((hash) => jpegOf(services.files, hash, PICTURE_SIDE)),
  );
  for (const picture of pictures) {
    told.content.push(
      picture.status === "fulfilled"
        ? { type: "image", mimeType: "image/jpeg", data: picture.value }
        : { type: "text", text: "A picture could not be decoded." },
    );
  }
  if (images.length > MOST_PICTURES)
    told.content.push({
      type: "text",
      text: `Only the first ${MOST_PICTURES} of ${images.length} pictures are shown.`,
    });
  return told;
}

async function take(
  session: RunSession,
  tool: string,
  input: unknown,
  signal: AbortSignal,
  more?: object,
): Promise<CallToolResult> {
  const began = Date.now();
  const step = await submit(session, { tool, arguments: JSON.stringify(input) }, WAIT_SECONDS / 2, signal);
  return report(session, step, Math.max(1, WAIT_SECONDS - (Date.now() - began) / 1_000), signal, more);
}

async function begin(
  session: RunSession,
  { visible: canvas, actor }: ProjectSession,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const { store, registry } = session.services;
  const person = personBehind(canvas, actor);
  const all = [...canvas.memories.values(), ...(person ? await personalMemories(store, person) : [])];
  const more = {
    run: session.id,
    memories: all.slice(-100).map(({ id, kind, text }) => ({ id, kind, text })),
    skills: skillsFor(canvas, session.run, registry),
  };
  const mayRead = !checkTool(canvas, session.run.actor, readCanvas);
  return mayRead ? take(session, readCanvas.name, {}, signal, more) : resultOf({ done: "Began", ...more });
}

async function dispatch(
  runtime: Runtime,
  session: ProjectSession,
  name: string,
  input: unknown,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const project = session.room.id;
  if (name === TASK_TOOL_NAMES.begin) {
    const run = await outsideRun(runtime, session, parseOrRefuse(Task, input).request);
    return runtime.follow(project, run, (followed) => begin(followed, session, signal));
  }
  if (name !== TASK_TOOL_NAMES.wait) {
    return runtime.follow(project, await outsideRun(runtime, session), (followed) =>
      take(followed, name, input, signal),
    );
  }
  const { seconds } = parseOrRefuse(Wait, input);
  const last = latestRunOf(session.canvas, session.actor);
  const noCall = new Refused(notFound("You have made no call to wait for."));
  if (!last) throw noCall;
  if (!isActive(last)) throw new Refused(conflict(`Your run has ended: it is ${last.status}. ${last.reason ?? ""}`));
  return runtime.follow(project, last.id, async (session) => {
    const step = session.journal.steps.at(-1);
    if (!step) throw noCall;
    return report(session, step, seconds, signal);
  });
}

/** A refusal is a result too, so that the agent reads it. */
export const callTool = (...call: Parameters<typeof dispatch>): Promise<CallToolResult> =>
  dispatch(...call).catch((error) =>
    error instanceof Refused ? resultOf({ error: error.code, detail: error.detail }, true) : Promise.reject(error),
  );
