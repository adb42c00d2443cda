import fs from "node:fs";
import { createRequire } from "node:module";

/** Playwright bundles graceful-fs, which replaces two functions of `node:fs` for the whole process. This puts them back. */
export function loadPlaywright(): typeof import("playwright-core") {
  const { close, closeSync } = fs;
  try {
    return createRequire(import.meta.url)("playwright-core");
  } finally {
    Object.assign(fs, { close, closeSync });
  }
}

/** Chromium would load these popups of its address bar for every context, at about a second of CPU. */
const ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];
/** Chromium reads only the last `--disable-features`, so ours repeats what Playwright turns off. */
const OFF_IN_PLAYWRIGHT = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "TcpPortRandomizationWin",
  "ThirdPartyStoragePartitioning",
  "msEdgeUpdateLaunchServicesPreferredVersion",
  "msForceBrowserSignIn",
];

export const NO_UNUSED_FEATURES = `--disable-features=${[...ADDRESS_BAR, ...OFF_IN_PLAYWRIGHT].join(",")}`;
