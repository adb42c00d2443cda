import { BUILT_IN } from "../../server/built-in.ts";

export const TOOLS = BUILT_IN.flatMap(({ tools = [] }) => tools);
export const SCRIPTS = BUILT_IN.flatMap(({ strategies = [] }) => strategies.filter(({ run }) => run));
