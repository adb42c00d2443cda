import type { LoggedEvent } from "../../../schema/events.ts";
import { STREAM_GONE, type StreamRecord, type Topic } from "../../../schema/stream.ts";
import type { FlatRow } from "../../../schema/trajectory.ts";
import { bare } from "../rows/flat.ts";

/** A record to publish. */
export interface Outgoing {
  topic: Topic;
  /** The event that gave rise to it. */
  seq: number;
  record: StreamRecord<object>;
  /** A small record with a reference to the data, to send if this one is too large. */
  shrink(): StreamRecord<object>;
}

function cloudEvent(stream: string, id: string, type: string, time: string, data: object): StreamRecord<object> {
  const source = `/pentimento/streams/${stream}`;
  return { specversion: "1.0", id, source, type, time, subject: stream, datacontenttype: "application/json", data };
}

export function eventRecord(stream: string, event: LoggedEvent): Outgoing {
  const { seq, type, at } = event;
  const record = cloudEvent(stream, `${stream}:${seq}`, `pentimento.${type}`, at, event);
  const shrink = (): StreamRecord<object> => ({
    ...record,
    dataref: `/api/v1/projects/${stream}/events?after=${seq - 1}&limit=1`,
    data: { ...event, data: null, intent: undefined },
  });
  return { topic: "events", seq, record, shrink };
}

export function rowRecord(row: FlatRow, { seq, at }: LoggedEvent): Outgoing {
  const { project, id, revision, run, actor } = row;
  const record = cloudEvent(project, `${id}@${revision}`, "pentimento.trajectory.row", at, row);
  const dataref = `/api/v1/projects/${project}/trajectory?${new URLSearchParams(run ? { run } : { actor })}`;
  return { topic: "trajectories", seq, record, shrink: () => ({ ...record, dataref, data: bare(row) }) };
}

/**
 * A deleted project's log is removed at once, so its last events may never be read. This record is sent in their place.
 */
export function goneRecord(stream: string, seq: number, topic: Topic): Outgoing {
  const record = cloudEvent(stream, `${stream}:gone`, STREAM_GONE, new Date().toISOString(), {
    type: "stream.gone",
    stream,
  });
  return { topic, seq, record, shrink: () => record };
}
