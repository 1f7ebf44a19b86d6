// The only code that fetches wasm. Each module is compiled once, however many workers use it.

import articleUrl from "../generated/article_bg.wasm?url";
import encodingsUrl from "../generated/encodings_bg.wasm?url";
import init from "../generated/engine.js";
import engineUrl from "../generated/engine_bg.wasm?url";
import parquetUrl from "../generated/parquet_bg.wasm?url";
import unpackUrl from "../generated/unpack_bg.wasm?url";

const MODULE_URLS = {
  engine: engineUrl,
  article: articleUrl,
  encodings: encodingsUrl,
  parquet: parquetUrl,
  unpack: unpackUrl,
};
type ModuleName = keyof typeof MODULE_URLS;
const moduleCache = new Map<ModuleName, Promise<WebAssembly.Module>>();

let resolveUrl = async (url: string) => url;

/** Overrides URL resolution, for pages that cannot fetch the wasm files directly. */
export function setWasmUrlResolver(resolver: typeof resolveUrl): void {
  resolveUrl = resolver;
}

export function getCompiledModule(name: ModuleName): Promise<WebAssembly.Module> {
  const module = moduleCache.get(name) ?? fetchAndCompile(MODULE_URLS[name]);
  moduleCache.set(name, module);
  module.catch(() => moduleCache.delete(name));
  return module;
}

/** Starts to fetch the decoder that `fileName` suggests. The file's content still decides which one is used. */
export function preloadDecoder(fileName: string): void {
  if (/\.parquet$/i.test(fileName)) void getCompiledModule("parquet");
  if (/\.(gz|zip|xls[xmb]?|ods)$/i.test(fileName)) void getCompiledModule("unpack");
}

/** Forgets every module, including any whose download has stalled. */
export function clearModuleCache(): void {
  moduleCache.clear();
}

/** Instantiates the engine on the main thread, for charts, tables, number formats and examples. */
export async function initMainThreadEngine(): Promise<void> {
  await init({ module_or_path: await getCompiledModule("engine") });
}

async function fetchAndCompile(url: string): Promise<WebAssembly.Module> {
  const response = await resolveUrl(url)
    .then(fetch)
    .catch(() => undefined);
  if (!response?.ok) throw new Error("Part of Forecheck could not be downloaded. Check your connection.");
  // Some static hosts serve wasm under the wrong media type.
  return WebAssembly.compileStreaming(
    new Response(response.body, { headers: { "Content-Type": "application/wasm" } }),
  );
}
