import { randomUUID } from "node:crypto";
import { Effect, Schedule } from "effect";
import type { Logger } from "pino";
import type { Claim } from "../../../events/peers.ts";
import { readJournal } from "../../../events/replay.ts";
import { type Blob, isStorageFault, type Store } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { isActive } from "../../../projections/canvas/runs.ts";
import { applyToJournal, emptyJournal, type Journal } from "../../../projections/trajectories/journal.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import { type LoggedEvent, Payload } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { conflict, invalid, isRefusal, parseOrRefuse, Refused } from "../../../schema/refusal.ts";
import type { Ending, Run } from "../../../schema/run.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import { activeMember } from "../../core/bridge/active-member.ts";
import type { Bridge } from "../../core/bridge/bridge.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { attempt } from "../../platform/effects.ts";
import type { Library } from "../../strategies/library/library.ts";
import { resultBudget } from "../models/prompt-budget.ts";
import type { Registry } from "../plugins/registry.ts";
import type { AgentSettings } from "../settings/settings.ts";
import { RunPresence } from "./presence.ts";

export interface AgentServices {
  store: Store;
  bridge: Bridge;
  files: AssetFiles;
  log: Logger;
  settings: AgentSettings;
  registry: Registry;
  library: Library;
  /** Takes up a run whose start has been committed. */
  launch(project: string, run: string): void;
}

export interface RunCommit {
  events: Payload[];
  blobs?: Blob[];
  basedOn?: number;
  intent?: string;
}

const WHILE_STORAGE_FAILS = {
  schedule: Schedule.exponential("20 millis").pipe(Schedule.union(Schedule.spaced("5 seconds"))),
  while: (error: Error) => isStorageFault(error) || (error instanceof Refused && error.code === "unavailable"),
};

/** The bridge trusts the shape of what the server drafts, and here much of that comes from models and tools. */
const parsed = (payload: Payload): Payload => JSON.parse(JSON.stringify(parseOrRefuse(Payload, payload)));

/** A run that this server drives or follows: its seat in the project, and its journal, kept level with the log. */
export class RunSession {
  readonly id: string;
  readonly projectSession: ProjectSession;
  readonly services: AgentServices;
  readonly journal: Journal;
  readonly presence: RunPresence;
  /** Set where this server drives the run. What it records is fenced by it. */
  readonly claim?: Claim;
  /** The log holds one call to a model for a run, so a tool that makes several takes turns. */
  readonly oneModelCall = Effect.unsafeMakeSemaphore(1);
  /** Set for each turn of a model, from that turn's record. */
  maxResultBytes = resultBudget();

  /** Takes over `seat`. */
  static async open(
    services: AgentServices,
    projectSession: ProjectSession,
    { id, seq }: Run,
    claim?: Claim,
  ): Promise<RunSession> {
    const journal = emptyJournal(id);
    for (let read = seq; read < projectSession.canvas.seq; ) {
      const head = projectSession.canvas.seq;
      await readJournal(services.store, projectSession.room.id, journal, read, head);
      read = projectSession.canvas.project.deleted ? Infinity : head;
    }
    return new RunSession(services, projectSession, journal, claim);
  }

  private constructor(services: AgentServices, projectSession: ProjectSession, journal: Journal, claim?: Claim) {
    this.id = journal.run;
    this.projectSession = projectSession;
    this.services = services;
    this.journal = journal;
    this.presence = new RunPresence(projectSession, this.id, services.store.peers);
    this.claim = claim;
    projectSession.room.on("committed", this.#follow);
  }

  readonly #follow = (events: LoggedEvent[]): void => {
    for (const event of events) applyToJournal(this.journal, event);
  };

  get project(): string {
    return this.projectSession.room.id;
  }

  get canvas(): Canvas {
    return this.projectSession.canvas;
  }

  get run(): Run {
    const run = this.canvas.runs.get(this.id);
    if (!run) throw new Error(`Run "${this.id}" is not in its project.`);
    return run;
  }

  /** Whether its grant has expired or been revoked, or its project deleted. */
  get isEvicted(): boolean {
    return isRefusal(activeMember(this.canvas, this.projectSession.actor, Date.now()));
  }

  /** Commits through the bridge as the run's actor. What `draft` throws is the failure, and nothing is committed. */
  record(draft: (canvas: Canvas, run: Run) => RunCommit): Effect.Effect<void, Error> {
    return Effect.suspend(() => {
      const id = randomUUID();
      return attempt(async () => {
        let thrown: unknown;
        const checked = (canvas: Canvas) => {
          const run = canvas.runs.get(this.id);
          if (!run || !isActive(run)) return conflict("This run has ended.");
          try {
            const entry = draft(canvas, run);
            return { ...entry, events: entry.events.map(parsed) };
          } catch (error) {
            thrown = error;
            return invalid("It could not be drafted.");
          }
        };
        const receipt = await this.projectSession.room.submit({
          actor: this.projectSession.actor,
          id,
          cost: 0,
          ofRun: true,
          claim: this.claim,
          draft: checked,
        });
        if (!receipt.accepted) throw thrown ?? new Refused(receipt);
      }).pipe(Effect.retry(WHILE_STORAGE_FAILS));
    });
  }

  append(...events: Payload[]): Effect.Effect<void, Error> {
    return this.record(() => ({ events }));
  }

  end(status: Ending, reason?: string): Effect.Effect<void, Error> {
    return this.append({
      type: "run.ended",
      data: { run: this.id, status, reason: reason && clip(reason, LIMITS.labelLength) },
    });
  }

  /** Waits for the first commit after which `found` gives something. */
  until<Value>(found: () => Value | undefined | false): Effect.Effect<Value> {
    return Effect.async((resume) => {
      const stop = (): void => void this.projectSession.room.off("committed", look);
      const look = (): void => {
        const value = found();
        if (value === undefined || value === false) return;
        stop();
        resume(Effect.succeed(value));
      };
      this.projectSession.room.on("committed", look);
      look();
      return Effect.sync(stop);
    });
  }

  blob<Value>(hash: string): Effect.Effect<Value, Error> {
    return attempt(async () => {
      const body = await this.services.store.blob(this.project, hash);
      if (body === undefined) throw new Error(`Part of this run's record is missing (blob ${hash}).`);
      return JSON.parse(body);
    }).pipe(Effect.retry(WHILE_STORAGE_FAILS));
  }

  close(): void {
    this.projectSession.room.off("committed", this.#follow);
    this.presence.close();
    this.projectSession.close();
  }
}
