import type { Context } from "hono";
import { sha256 } from "../../../events/chain.ts";
import { assertAdministrator } from "../../core/accounts/accounts.ts";
import { bearerToken, type Services } from "../requests/endpoint.ts";

/** Prometheus's text format, for the metrics token or the administrator. */
export async function scrape(context: Context, { analytics, identify }: Services): Promise<Response> {
  const { metrics, metricsToken } = analytics;
  const token = bearerToken(context);
  const isScraper = token && metricsToken && sha256(token) === sha256(metricsToken);
  if (!isScraper)
    assertAdministrator(
      await identify(token, context.req.raw.headers),
      "reads metrics, or whoever has PENTIMENTO_METRICS_TOKEN",
    );
  return new Response(await metrics.metrics(), { headers: { "content-type": metrics.contentType } });
}
