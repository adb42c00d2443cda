/**
 * Everything under a link is sandboxed without `allow-same-origin`, the viewer too. So no published page shares the
 * app's origin, storage or cookies, and each may load only the link's own files.
 */

const SANDBOX = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads allow-forms";
const CLOSED = ["default-src 'none'", "base-uri 'none'", "form-action 'none'"];

/** For a notice, a download, and any other reply that is not a page. */
export const INERT_POLICY = ["sandbox", ...CLOSED, "style-src 'unsafe-inline'", "img-src data:"].join("; ");

export const viewerPolicy = (url: string, statics: string): string =>
  [
    // Modals let it ask before unsent text is lost.
    `${SANDBOX} allow-modals`,
    ...CLOSED,
    `script-src ${statics}`,
    `style-src ${statics}`,
    `font-src ${statics}`,
    `img-src ${url} data:`,
    `media-src ${url}`,
    `frame-src ${url}`,
    `connect-src ${url}`,
  ].join("; ");

/** A slide's or a site's own scripts run, but can send no request of their own, not even a comment. */
export const authoredPolicy = (url: string, statics: string): string =>
  [
    SANDBOX,
    ...CLOSED,
    `script-src ${url} ${statics} 'unsafe-inline' 'unsafe-eval'`,
    `style-src ${url} 'unsafe-inline'`,
    `font-src ${url} data:`,
    `img-src ${url} data: blob:`,
    `media-src ${url} data: blob:`,
  ].join("; ");

export const SHARED_HEADERS = {
  // A sandboxed page is a stranger to its own files. The secret in the path is the only credential.
  "access-control-allow-origin": "*",
  "cross-origin-resource-policy": "cross-origin",
  // A browser asks again each time, so that a revocation or an update holds at once.
  "cache-control": "private, no-cache",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-robots-tag": "noindex, nofollow",
};
