import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { GuestComment } from "../../../../schema/publication-api.ts";
import { parseOrRefuse } from "../../../../schema/refusal.ts";

/**
 * A page without an origin has no storage, and its own requests carry no cookies. A navigation does. So the viewer
 * navigates to an address that sets one and answers 204, which leaves the page as it is. The cookie opens nothing.
 */

const COOKIE = "pentimento-guest";
const KEPT_SECONDS = 90 * 24 * 3600;

export const guestNameIn = (context: Context): string | undefined =>
  GuestComment.shape.name.safeParse(getCookie(context, COOKIE)).data;

export function rememberGuestName(context: Context, link: string): Response {
  const { pathname: path, protocol } = new URL(link);
  const name = parseOrRefuse(GuestComment.shape.name, context.req.query("name"));
  const secure = protocol === "https:";
  setCookie(context, COOKIE, name, { path, secure, httpOnly: true, sameSite: "Lax", maxAge: KEPT_SECONDS });
  return context.body(null, 204);
}
