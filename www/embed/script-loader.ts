// Loads the engine as classic scripts, which work in a sandboxed iframe without CORS headers.

import { ValidationError } from "../formats/validation.ts";
import type * as engineApi from "./verification.ts";

declare global {
  /** Set by embed-engine.js. */
  var forecheckEngine: typeof engineApi | undefined;
  /** Maps a wasm URL to a data: URL of its content. Each NAME.wasm.js adds one entry. */
  var forecheckWasm: Record<string, string>;
}

export function loadScript(url: string): Promise<unknown> {
  return new Promise((onload, reject) => {
    const onerror = () =>
      reject(new ValidationError("Part of Forecheck could not be downloaded. Check your connection."));
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
  });
}

export async function loadEngine(): Promise<typeof engineApi> {
  if (!globalThis.forecheckEngine) await loadScript("embed-engine.js");
  return globalThis.forecheckEngine as typeof engineApi;
}
