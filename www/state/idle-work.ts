// Prepares the engine between the page's load and its first file, on a worker that no file waits for.

import { Engine } from "../engine/engine.ts";
import { getCompiledModule } from "../engine/modules.ts";
import type { Report, Spec } from "../generated/engine.js";

/** Nearly all of this analysis is compilation, which the first file would otherwise do itself. */
const COMPILE_ROW_COUNT = 240;
const COMPILE_SPECS: Spec[] = [{ resamples: 100 }];
const OPTIMIZE_ROW_COUNT = 50_000;
const OPTIMIZE_ROUND_COUNT = 4;
/** Covers the code paths for single rows, clusters and groups. */
const OPTIMIZE_SPECS: Spec[] = [
  { question: ["none"], cluster: ["none"], time: "none" },
  {},
  { by: ["part"] },
];
const IDLE_DELAY_MS = 300;

/** Taken by the first analysis. */
let spareEngine: Engine | undefined;
let warmUpEngine: Engine | undefined;

/** Passes a report on simulated rows to `onReport`. Rejects if a file interrupts it. */
export async function startIdleWork(onReport: (report: Report) => Promise<void>): Promise<void> {
  // Workers share the compiled code of a module.
  const engine = new Engine();
  [warmUpEngine, spareEngine] = [engine, new Engine()];
  const rendering = engine
    .analyzeSimulatedRows(COMPILE_ROW_COUNT, COMPILE_SPECS)
    .then((report) => report && onReport(report));
  const delay = getCompiledModule("engine").then(
    () => new Promise((resolve) => setTimeout(resolve, IDLE_DELAY_MS)),
  );
  try {
    await Promise.all([rendering, delay.then(() => spareEngine && prefetchModules())]);
    for (let round = 0; round < OPTIMIZE_ROUND_COUNT; round++)
      await engine.analyzeSimulatedRows(OPTIMIZE_ROW_COUNT, OPTIMIZE_SPECS);
  } finally {
    engine.terminate();
  }
}

/** Returns an engine with no files, and stops the idle work. */
export function takeEngine(): Engine {
  const engine = spareEngine && !spareEngine.terminated ? spareEngine : new Engine();
  spareEngine = undefined;
  warmUpEngine?.terminate();
  return engine;
}

/** Fetches the decoders, so that any file opens offline. A failed fetch is retried on first use. */
export async function prefetchModules(): Promise<void> {
  await Promise.allSettled((["encodings", "unpack", "parquet", "article"] as const).map(getCompiledModule));
}
