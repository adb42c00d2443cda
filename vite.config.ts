import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: "client/web",
  // The server may be mounted under any path.
  base: "./",
  plugins: [react()],
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    assetsDir: "static",
    // The content security policy allows no fonts from data: URLs.
    assetsInlineLimit: 0,
    // The limit that counts is the gzipped first load, and a browser test holds that.
    chunkSizeWarningLimit: 2_000,
    rolldownOptions: {
      // Libraries mark modules for React's compiler and server, and this app uses neither.
      checks: { moduleLevelDirective: false },
      // Otherwise all that the SDK re-exports from these pure modules would be in the first load.
      treeshake: { moduleSideEffects: [{ test: /[\\/](projections|schema)[\\/].*\.ts$/, sideEffects: false }] },
    },
  },
});
