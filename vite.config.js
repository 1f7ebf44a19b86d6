import { defineConfig } from "vite";
import { createDocsPlugin } from "./scripts/docs-pages.js";
import { createEmbedsPlugin } from "./scripts/embeds.js";

export default defineConfig({
  root: "www",
  base: "./",
  plugins: [createDocsPlugin(), createEmbedsPlugin()],
  // The Content-Security-Policy forbids inlined data: assets.
  build: { outDir: "../dist", emptyOutDir: true, assetsInlineLimit: 0, target: "es2023" },
});
