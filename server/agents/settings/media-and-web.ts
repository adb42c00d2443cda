import * as z from "zod";
import { Usd } from "../../../schema/budget.ts";
import { HttpUrl, Id } from "../../../schema/values.ts";

/** `usd` is for one picture, a thousand characters of speech or a second of video. */
const Entry = z.strictObject({ provider: Id, model: Id, url: HttpUrl, key: z.string(), usd: Usd }).partial();

/** The part of the settings file that generation and the web tools read. */
export const ProviderSettings = z.object({
  media: z
    .strictObject({
      image: Entry,
      speech: Entry.extend({ api: z.enum(["chat", "speech"]).optional(), voice: Id.optional() }),
      video: Entry.extend({ pollSeconds: z.number().positive().optional() }),
    })
    .partial()
    .default({}),
  web: z
    .strictObject({
      search: HttpUrl.optional(),
      allow: z.array(z.string().toLowerCase()).default([]),
    })
    .prefault({}),
});
