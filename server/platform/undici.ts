import { createRequire } from "node:module";

// On import, undici makes its own agent the whole process's dispatcher unless there is one already. Reading `Response`
// loads Node's copy of undici first, so that `fetch` keeps Node's dispatcher.
void Response;

export const { Agent, fetch }: typeof import("undici") = createRequire(import.meta.url)("undici");
