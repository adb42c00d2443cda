import type { Asset } from "../../../schema/asset.ts";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { MediaService } from "../../agents/plugins/providers.ts";
import { type ToolContext, ToolFailure } from "../../agents/plugins/tool.ts";
import { withFailures } from "./failure.ts";

/** A shot says what is seen in its prompt, and what is spoken in its text. */
export function promptFrom(prompt: string | undefined, shot: Node | undefined): string {
  const whole = [shot?.prompt || shot?.text, prompt].filter((part) => part?.trim()).join("\n");
  if (!whole) throw new Refused(invalid("Give a prompt, or a shot that describes what is seen."));
  return whole;
}

export function assertType(asset: Asset | undefined, medium: "image" | "audio" | "video"): Asset {
  if (!asset?.type.startsWith(`${medium}/`))
    throw new ToolFailure(`The provider sent ${asset?.type ?? "nothing"}, which is no ${medium}.`);
  return asset;
}

/** Pays for a file once. After a restart it is found in the log, or else the step fails and does not ask again. */
export async function generateOnce(
  medium: "image" | "audio",
  service: MediaService,
  context: ToolContext,
  request: () => Promise<Uint8Array>,
): Promise<Asset> {
  const { hash } = await context.once("generate", async () => ({
    hash: (await context.saveAsset(await withFailures(service, request))).hash,
  }));
  return assertType(context.canvas.assets.get(hash), medium);
}
