// A Vite plugin that builds the embeds once the site is built. They are classic scripts, because an article
// or a sandboxed iframe cannot load modules from a host that sends no CORS headers.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";
import { checkSizeBudget } from "./size-budget.js";

const EMBED_SCRIPTS = {
  "widget.js": { input: "www/entries/widget.ts" },
  "embed.js": { input: "www/entries/embed.ts" },
  "embed-engine.js": { input: "www/entries/embed-engine.ts", name: "forecheckEngine" },
};

/** The files that each embed type downloads to render a stored snapshot. */
const STORED_EMBED_FILES = { "Widget embed": ["widget.js"], "Iframe embed": ["embed.html", "embed.js"] };
const EMBED_BUDGET_KB = 30;

function buildScript(outDir, fileName, { input, name }) {
  return build({
    configFile: false,
    root: "www",
    base: "./",
    publicDir: false,
    logLevel: "warn",
    build: {
      outDir,
      emptyOutDir: false,
      assetsInlineLimit: 0,
      modulePreload: false,
      target: "es2022",
      rolldownOptions: {
        input: resolve(input),
        // wasm-bindgen uses import.meta only if `init` is called without a module, which never happens.
        checks: { emptyImportMeta: false },
        preserveEntrySignatures: name ? "strict" : false,
        output: { format: "iife", name, entryFileNames: fileName },
      },
    },
  });
}

/** Writes each wasm module as a classic script, because `fetch` fails in a sandboxed iframe without CORS. */
function writeWasmScripts(assetDirectory) {
  for (const name of readdirSync(assetDirectory).filter((name) => name.endsWith(".wasm"))) {
    const data = `data:application/wasm;base64,${readFileSync(join(assetDirectory, name), "base64")}`;
    const script = `(self.forecheckWasm ??= {})[document.currentScript.src.slice(0, -3)] = "${data}";\n`;
    writeFileSync(join(assetDirectory, `${name}.js`), script);
  }
}

export const createEmbedsPlugin = () => ({
  name: "embeds",
  async writeBundle({ dir }) {
    for (const [fileName, script] of Object.entries(EMBED_SCRIPTS)) await buildScript(dir, fileName, script);
    copyFileSync("www/entries/embed.html", join(dir, "embed.html"));
    writeWasmScripts(join(dir, "assets"));
    for (const [label, fileNames] of Object.entries(STORED_EMBED_FILES))
      checkSizeBudget({ label, directory: dir, fileNames, budgetKb: EMBED_BUDGET_KB });
  },
});
