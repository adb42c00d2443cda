import { Api, Refused } from "../../sdk/index.ts";
import { store } from "../ui/storage.ts";

/**
 * The tokens that this browser holds: an account's, and one for each project that it was invited to. A tab that was
 * opened from a link acts as that link's member, so that trying your own viewer link does not demote you elsewhere.
 */
const PREFIX = "pentimento:token:";
const ACCOUNT = `${PREFIX}account`;
const TAB = `${PREFIX}tab`;

export const apiWith = (token: string): Api => new Api({ url: location.origin, token });

/** Checks a token with the server and stores it. Returns the project that the token is limited to, if any. */
export async function signIn(token: string): Promise<string | null> {
  const { project } = await apiWith(token).me();
  // With the browser's storage full, the token still serves this tab.
  const stored = store(project === null ? ACCOUNT : PREFIX + project, token);
  if (project === null && stored) sessionStorage.removeItem(TAB);
  else sessionStorage.setItem(TAB, token);
  return project;
}

export function signOut(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  sessionStorage.removeItem(TAB);
  location.assign("/");
}

/** Takes the token out of the address bar and the browser's history, before anything else can fail. */
export function takeLinkToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

export function heldTokens(): string[] {
  const stored = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .sort((a, b) => Number(b === ACCOUNT) - Number(a === ACCOUNT))
    .flatMap((key) => localStorage.getItem(key) ?? []);
  return [...new Set([...stored, sessionStorage.getItem(TAB) ?? []].flat())];
}

/** Does `work` with the first held token that the project accepts. */
export async function withAccess<Result>(project: string, work: (api: Api) => Promise<Result>): Promise<Result> {
  const held = [sessionStorage.getItem(TAB), localStorage.getItem(ACCOUNT), localStorage.getItem(PREFIX + project)];
  let refusal = new Refused({ code: "unauthenticated", detail: "Sign in to open this project." });
  for (const token of new Set(held)) {
    try {
      if (token) return await work(apiWith(token));
    } catch (error) {
      if (!(error instanceof Refused) || !["unauthenticated", "forbidden"].includes(error.code)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}
