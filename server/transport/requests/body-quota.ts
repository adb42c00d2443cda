import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";

/** What a request costs in memory beside its body. */
const BYTES_PER_REQUEST = 16 * 1024;

/** Reads a whole body. It stops at the limit, and does not start on a body that declares itself past it. */
export type ReadBody = (limit: number) => Promise<Uint8Array>;

/** The bodies that are held in memory until their requests are answered. Each account has a bounded share. */
export class BodyQuota {
  readonly #held = new Map<string, number>();

  #add(account: string, bytes: number): number {
    const total = (this.#held.get(account) ?? 0) + bytes;
    if (total === 0) this.#held.delete(account);
    else this.#held.set(account, total);
    return total;
  }

  async during<Result>(account: string, request: Request, work: (read: ReadBody) => Promise<Result>): Promise<Result> {
    let own = 0;
    /** A body's declared size is counted at once, so that a crowd of bodies does not all fail halfway. */
    const hold = (size: number, limit: number): void => {
      if (size > limit) throw new Refused(tooLarge(`The body of this request is at most ${inMiB(limit)}.`));
      const more = Math.max(0, BYTES_PER_REQUEST + size - own);
      own += more;
      if (this.#add(account, more) <= LIMITS.bodyBytesPerAccount) return;
      const detail = `An account has at most ${inMiB(LIMITS.bodyBytesPerAccount)} of requests unanswered. Wait for those.`;
      throw new Refused({ code: "rate_limited", detail });
    };
    const read: ReadBody = async (limit) => {
      hold(Number(request.headers.get("content-length")), limit);
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of request.body ?? []) {
        size += chunk.length;
        hold(size, limit);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    };
    return work(read).finally(() => this.#add(account, -own));
  }
}
