import { decode, inheritedBy } from "../../../events/read.ts";
import type { Store, Stream } from "../../../events/store.ts";
import { applyToTrajectories, noTrajectories, type Step } from "../../../projections/trajectories/trajectory.ts";
import type { Member } from "../../../schema/member.ts";
import type { Topic } from "../../../schema/stream.ts";
import { flatten } from "../rows/flat.ts";
import { type RowMaker, rowMaker } from "../rows/row.ts";
import { isVisible } from "../rows/scan.ts";
import { eventRecord, type Outgoing, rowRecord } from "./records.ts";

const PAGE = 1_000;

/** Turns one stream's own events into records, a page at a time. */
export class Feed {
  /** The last event that was read. Rows depend on all of the stream's past, so this starts before `after`. */
  seq: number;
  readonly clientId: number;
  readonly #after: number;
  readonly #store: Store;
  readonly #stream: string;
  readonly #topics: readonly Topic[];
  readonly #trajectories = noTrajectories();
  readonly #rowOf: RowMaker;

  static async open(store: Store, stream: Stream, after: number, topics: readonly Topic[]): Promise<Feed> {
    const inherited = await inheritedBy(store, stream.id);
    const from = topics.includes("trajectories") ? inherited : Math.max(after, inherited);
    return new Feed(store, stream, from, after, topics);
  }

  private constructor(
    store: Store,
    { id: stream, clientId }: Stream,
    from: number,
    after: number,
    topics: readonly Topic[],
  ) {
    this.seq = from;
    this.clientId = clientId;
    this.#after = after;
    this.#store = store;
    this.#stream = stream;
    this.#topics = topics;
    this.#rowOf = rowMaker(store, stream);
  }

  async next(head: number, reader: Member): Promise<Outgoing[]> {
    const events = (await this.#store.read(this.#stream, this.seq, Math.min(PAGE, head - this.seq))).map(decode);
    this.seq = events.at(-1)?.seq ?? this.seq;
    const hasRows = this.#topics.includes("trajectories");
    const touched = hasRows ? events.map((event) => applyToTrajectories(this.#trajectories, event).steps) : [];
    // A row that changes twice in a page goes out once, with the later event.
    const latest = new Map<Step, number>(
      touched.flatMap((steps, index) => steps.map((step) => [step, index] as const)),
    );
    const records: Outgoing[] = [];
    for (const [index, event] of events.entries()) {
      if (event.seq <= this.#after || !isVisible(reader, event)) continue;
      if (this.#topics.includes("events")) records.push(eventRecord(this.#stream, event));
      for (const step of touched[index] ?? []) {
        if (latest.get(step) !== index || !isVisible(reader, step.run ?? step.closing)) continue;
        records.push(rowRecord(flatten(await this.#rowOf(step, reader)), event));
      }
    }
    return records;
  }
}
