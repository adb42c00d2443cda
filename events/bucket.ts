/** Shared file storage for servers without a common disk, keyed by SHA-256. A write that has resolved is durable. */
export interface Bucket {
  put(hash: string, path: string): Promise<void>;
  /** Undefined if there is no such file. */
  get(hash: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  remove(hash: string): Promise<void>;
}
