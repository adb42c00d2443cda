import { createStore, type StoreApi } from "zustand";
import type { LoggedEvent, Project } from "../../sdk/index.ts";

const PAGE = 2_000;

export async function eventsBetween({ api, id }: Project, after: number, until: number): Promise<LoggedEvent[]> {
  const events: LoggedEvent[] = [];
  for await (const event of api.events(id, after, until)) events.push(event);
  return events;
}

interface LoadedEvents {
  /** Every event after this seq is loaded. Undefined until the first load. */
  after?: number;
  events: LoggedEvent[];
  loading: boolean;
  error?: unknown;
}

/** The latest events of a project's log. Earlier pages load on request, and new events are appended as they arrive. */
export class EventLog {
  readonly store: StoreApi<LoadedEvents> = createStore<LoadedEvents>(() => ({ events: [], loading: false }));
  readonly #project: Project;
  #resets = 0;

  constructor(project: Project) {
    this.#project = project;
    project.on("events", (arrived) => {
      const { after, events } = this.store.getState();
      if (after !== undefined) this.store.setState({ events: events.concat(arrived) });
    });
    project.on("reset", () => {
      this.#resets++;
      this.store.setState({ after: undefined, events: [], loading: false });
    });
  }

  async loadEarlier(): Promise<void> {
    const { after: until = this.#project.confirmed.seq, loading } = this.store.getState();
    if (loading) return;
    const after = Math.max(this.#project.me.since ?? 0, until - PAGE);
    const resets = this.#resets;
    const settle = (change: (tail: LoadedEvents) => Partial<LoadedEvents>): void => {
      if (resets === this.#resets) this.store.setState((tail) => ({ ...change(tail), loading: false }));
    };
    this.store.setState({ after: until, loading: true, error: undefined });
    await eventsBetween(this.#project, after, until).then(
      (earlier) => settle(({ events }) => ({ after, events: earlier.concat(events) })),
      (error) => settle(() => ({ error })),
    );
  }
}
