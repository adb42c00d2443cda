import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

/** What a published link loads. It shares no chunk with the app, and the server's pages name its files. */
export default defineConfig({
  base: "./",
  plugins: [react()],
  build: {
    outDir: "dist/published",
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: ["client/web/features/published/viewer.tsx", "client/web/features/published/frame.ts"],
      output: { entryFileNames: "[name].js", assetFileNames: "[name][extname]" },
      checks: { moduleLevelDirective: false },
    },
  },
});
