// embed-engine.js: the embed code that depends on the engine. Loaded only when there is data to score.

import { loadScript } from "../embed/script-loader.ts";
import { setWasmUrlResolver } from "../engine/modules.ts";

export * from "../embed/verification.ts";

// A sandboxed iframe has an opaque origin, so it cannot fetch the wasm files without CORS headers.
if (origin === "null")
  setWasmUrlResolver(async (url) => {
    await loadScript(`${url}.js`);
    return forecheckWasm[url] as string;
  });
