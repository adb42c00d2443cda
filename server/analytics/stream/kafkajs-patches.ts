import { createRequire } from "node:module";
import { crc32c } from "@node-rs/crc32";
import type { PartitionerArgs } from "kafkajs";
import type { TextMessage } from "./kafka-messages.ts";

/**
 * kafkajs is unmaintained, so it is pinned and four of its internals are replaced. The tests on a real broker cover them.
 * This changes the module cache and a prototype, so only `kafka-worker.ts` may import it.
 */

const require = createRequire(import.meta.url);

// kafkajs re-arms this timer even when nothing is queued, so an idle connection wakes every millisecond for ever.
const queue = require("kafkajs/src/network/requestQueue").prototype;
const schedule = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function (this: { pending: unknown[] }): void {
  if (this.pending.length > 0) schedule.call(this);
};

const VARINT_BYTES = 5;

/** Kafka's signed varint, of a number that is not negative. Returns where it ends. */
function writeVarint(buffer: Buffer, value: number, offset: number): number {
  let [rest, at] = [value * 2, offset];
  for (; rest > 0x7f; rest >>>= 7) buffer[at++] = (rest & 0x7f) | 0x80;
  buffer[at] = rest;
  return at + 1;
}

/** A record of Kafka's format 2, with its batch's timestamp. kafkajs's own encoder allocates a buffer for every field. */
function encodeRecord({ offsetDelta, key, value, headers }: TextMessage & { offsetDelta: number }): object {
  const named = Object.entries(headers);
  const texts = [key, value];
  for (const header of named) texts.push(...header);
  const sizes = texts.map((text) => Buffer.byteLength(text));
  const buffer = Buffer.allocUnsafe(sizes.reduce((sum, size) => sum + size + VARINT_BYTES, 4 * VARINT_BYTES));
  // Room for the length, then no attributes and no difference in time.
  let at = writeVarint(buffer, offsetDelta, buffer.writeUInt16BE(0, VARINT_BYTES));
  texts.forEach((text, index) => {
    at = writeVarint(buffer, sizes[index] ?? 0, at);
    at += buffer.write(text, at);
    if (index === 1) at = writeVarint(buffer, named.length, at);
  });
  const start = VARINT_BYTES - writeVarint(buffer, at - VARINT_BYTES, 0);
  writeVarint(buffer, at - VARINT_BYTES, start);
  return { buf: buffer, buffer: buffer.subarray(start, at) };
}

type Grouping = Omit<PartitionerArgs, "message"> & {
  messages: TextMessage[];
  partitioner(args: PartitionerArgs): number;
};

/** kafkajs's own function copies a partition's list for each message, and hashes each message's key anew. */
function groupByPartition({ messages, partitioner, ...cluster }: Grouping): Record<number, TextMessage[]> {
  const groups: Record<number, TextMessage[]> = {};
  const partitions = new Map<string, number>();
  for (const message of cluster.partitionMetadata.length > 0 ? messages : []) {
    const partition = partitions.get(message.key) ?? partitioner({ ...cluster, message });
    partitions.set(message.key, partition);
    groups[partition] ??= [];
    groups[partition].push(message);
  }
  return groups;
}

function replace(internal: string, exports: unknown): void {
  const path = require.resolve(`kafkajs/src/${internal}`);
  require(path);
  Object.assign(require.cache[path] ?? {}, { exports });
}

replace("protocol/recordBatch/record/v0", encodeRecord);
replace("protocol/recordBatch/crc32C", crc32c);
replace("producer/groupMessagesPerPartition", groupByPartition);
