import { onDemand } from "./on-demand.ts";

/** Menus and tooltips, with the code that places them, are kept out of the first load. */
export const POPUPS = onDemand(() => import("./popups.tsx"));
