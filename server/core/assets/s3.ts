import { openAsBlob } from "node:fs";
import { AwsClient } from "aws4fetch";
import type { Bucket } from "../../../events/bucket.ts";
import { sha256 } from "../../../events/chain.ts";
import { StorageFault } from "../../../events/store.ts";

export interface S3Settings {
  /** The bucket's address, in either of S3's styles, with any prefix for the keys. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

const PROBE_MS = 10_000;

/** Opens a bucket, after checking that a test object can be written, read and deleted. */
export async function openS3({ url, ...credentials }: S3Settings): Promise<Bucket> {
  const client = new AwsClient({ ...credentials, service: "s3", retries: 3 });

  async function send(method: string, key: string, init: RequestInit = {}): Promise<Response | undefined> {
    // `fetch` would keep a copy of the whole body in case of a redirect.
    const response = await client
      .fetch(`${url.replace(/\/+$/, "")}/${key}`, { ...init, method, redirect: "error" })
      .catch((error) => Promise.reject(new StorageFault(error.cause ?? error)));
    if (response.ok && method === "GET") return response;
    const code = /<Code>(\w+)<\/Code>/.exec(await response.text())?.[1];
    if (response.ok || (code === "NoSuchKey" && method !== "PUT")) return undefined;
    throw new StorageFault(`S3 answered ${method} with ${response.status} ${code ?? response.statusText}`);
  }

  // The signature covers the hash, so S3 refuses bytes that were damaged on the way.
  const signed = (hash: string): HeadersInit => ({ "x-amz-content-sha256": hash });
  const probe = `probe-${crypto.randomUUID()}`;
  const signal = AbortSignal.timeout(PROBE_MS);
  await send("PUT", probe, { body: probe, headers: signed(sha256(probe)), signal });
  const echo = await (await send("GET", probe, { signal }))?.text();
  await send("DELETE", probe, { signal });
  if (echo !== probe) throw new StorageFault("It did not give back the file that it took");

  return {
    put: async (hash, path) => void (await send("PUT", hash, { body: await openAsBlob(path), headers: signed(hash) })),
    get: async (hash) => (await send("GET", hash))?.body ?? undefined,
    remove: async (hash) => void (await send("DELETE", hash)),
  };
}
