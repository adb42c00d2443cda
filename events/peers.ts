import type { EventEmitter } from "node:events";
import type { StampedPresence } from "../schema/presence.ts";
import type { Store, Stream } from "./store.ts";

/** The right to do one job, which no other server has meanwhile. */
export interface Claim {
  /** The span of this server's life in which it was given. A server that was taken for dead starts a new one. */
  readonly epoch: string;
  /** Aborted on release, or once this server learns that the job may be another's. Writes are fenced before it knows. */
  readonly lost: AbortSignal;
  release(): void;
}

/** A stream whose row is locked. What is appended is kept only once `inTurn` has resolved. */
export interface LockedStream {
  /** Nothing if it has been removed. */
  stream: Stream | undefined;
  store: Store;
  /** If it is true, it stays true until the turn ends. */
  holds(claim: Claim): Promise<boolean>;
}

/** What servers tell each other. Any of it may be lost, so none of it is the only way to learn something that lasts. */
export interface ClusterMessages {
  /** The stream was written or removed. */
  stream: { id: string };
  /** The file was removed, so copies of it must go. */
  removed: { hash: string };
  /** A server has begun to show a project, and wants to know who is there. */
  arrival: { project: string };
  /** An awareness state, or null when it ends. */
  presence: { project: string; id: number; clock: number; actor: string; state: object | null };
  /** The presence of a run, which has no socket. */
  run: { project: string; run: string; state?: StampedPresence };
  /** A server needs the job for a moment. Its owner may let go. */
  wanted: { job: string };
}

/** The other servers that share a store. */
export interface Peers {
  /** "nodeLost" tells that a server has gone, so its jobs need an owner. */
  readonly events: EventEmitter<{ [Topic in keyof ClusterMessages]: [ClusterMessages[Topic]] } & { nodeLost: [] }>;
  /** Whether the last heartbeat failed. */
  readonly isCutOff: boolean;
  /** A note that has not left yet is replaced by a later one with the same topic and key. */
  publish<Topic extends keyof ClusterMessages>(topic: Topic, key: string, note: ClusterMessages[Topic]): void;
  /** Nothing if the job has an owner, on this server or another. */
  claim(job: string): Promise<Claim | undefined>;
  /** No other server appends to the stream until `work` ends. */
  withStreamLock<Result>(stream: string, work: (turn: LockedStream) => Promise<Result>): Promise<Result>;
  /** `work` is all or nothing, and is done only while the claim is held. Otherwise this throws `StorageFault`. */
  withClaim<Result>(claim: Claim, work: (store: Store) => Promise<Result>): Promise<Result>;
  /** The heads of those of the streams that still exist. */
  heads(streams: string[]): Promise<Map<string, Pick<Stream, "head" | "hash">>>;
}
