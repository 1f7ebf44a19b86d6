// Synthetic analyses. A browser compiles each wasm function on its first call, and optimizes it once it is hot.

import { Dataset, type Report, type Spec } from "../generated/engine.js";
import { type LoaderHost, loadFiles } from "./file-loader.ts";

const ROWS_PER_GAME = 20;
const GROUP_COUNT = 6;

const WARM_UP_HOST: LoaderHost = {
  onProgress() {},
  getModule: () =>
    Promise.reject(new Error("getModule is unavailable during warm-up: the input must be ASCII.")),
};

/** Analyzes `rowCount` simulated rows under each of `specs`, and returns the last report. */
export async function analyzeSimulatedRows(rowCount: number, specs: Spec[]): Promise<Report | undefined> {
  const dataset = new Dataset();
  await loadFiles(dataset, [simulateGamesFile(rowCount)], WARM_UP_HOST);
  const reports = specs.map((spec) => dataset.computeReport(JSON.stringify(spec)));
  dataset.free();
  return reports.at(-1);
}

/** One forecaster is rounded and the other is not, since they take different code paths. */
function simulateGamesFile(rowCount: number): File {
  const formatRow = (_: unknown, index: number) => {
    const game = Math.floor(index / ROWS_PER_GAME);
    const [won, probability] = [game % 2, (Math.random() + 0.3 * (game % 2)) / 1.3];
    return `${game},${1000 + (game >> 1)}-01-01,${probability.toFixed(3)},${probability * 0.99},${won},${index % GROUP_COUNT}\n`;
  };
  const rows = Array.from({ length: rowCount }, formatRow).join("");
  return new File([`game_id,date,prob_a,prob_b,won,part\n${rows}`], "warm-up");
}
