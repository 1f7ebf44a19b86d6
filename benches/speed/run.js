// Times the release build, and prints Markdown tables. Name some parts to run only those:
// headline, changes, growth, features, exports.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { analyze } from "forecheck";
import { getWorkloadPath, timeBaseline } from "./files.js";
import { CHANGES, EXPORTS, GROWTH, HEADLINE, JOBS } from "./jobs.js";
import { getLongestTask, getWasmMemory, openSite, timeChange, timeDownload } from "./page.js";

const COMMAND = join(process.env.CARGO_TARGET_DIR ?? "target", "release", "forecheck");
const RUN_COUNT = 5;
const site = await openSite();

const printRow = (...cells) =>
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? Math.round(cell) : cell)).join(" | ")} |`);
const printHeader = (...cells) => console.log(`\n| ${cells.join(" | ")} |\n|${"---|".repeat(cells.length)}`);
const computeMedian = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const timePage = (paths, job = {}) => site.visitPage(paths, job, (load) => load);

async function measureBestTime(runs, measureRun) {
  const times = [];
  while (times.length < runs) times.push(await measureRun());
  return Math.min(...times);
}

async function timeCall(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function runCommand(paths, spec = {}, flags = []) {
  const specPath = `${paths[0]}.json`;
  writeFileSync(specPath, JSON.stringify(spec));
  const { status, stderr } = spawnSync(COMMAND, [...paths, "--spec", specPath, "--json", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw new Error(`The command failed on ${paths}: ${stderr}`);
}

const parts = {
  async headline() {
    printHeader("File", "Baseline, ms", "Page, ms", "Ratio", "Goal", "Met", "Command, ms");
    for (const [name, { goal, columns }] of Object.entries(HEADLINE)) {
      const [path, baselineTimes, pageTimes] = [getWorkloadPath(name), [], []];
      while (pageTimes.length < RUN_COUNT) {
        baselineTimes.push(timeBaseline(path, columns));
        pageTimes.push(await timePage([path]));
      }
      const [baseline, page] = [baselineTimes, pageTimes].map((times) => Math.min(...times));
      const command = await measureBestTime(3, () => timeCall(() => runCommand([path])));
      const ratio = baseline / page;
      printRow(name, baseline, page, ratio.toFixed(1), goal, ratio >= goal ? "yes" : "no", command);
    }
  },

  async changes() {
    printHeader("Change, with plays.csv loaded", "ms", "Loading took, ms", "Longest main-thread task, ms");
    for (const [name, change] of Object.entries(CHANGES)) {
      const measureRun = async (load, page) => [
        await timeChange(page, change),
        load,
        await getLongestTask(page),
      ];
      const runs = [];
      while (runs.length < RUN_COUNT)
        runs.push(await site.visitPage([getWorkloadPath("plays.csv")], {}, measureRun));
      const [time, load, task] = [0, 1, 2].map((index) => computeMedian(runs.map((run) => run[index])));
      printRow(name, time, load, task || "under 50");
    }
  },

  async growth() {
    printHeader("Ten times the", "Command, ms", "Tenfold, ms", "Ratio");
    for (const [name, jobs] of Object.entries(GROWTH)) {
      const times = [];
      for (const { files, spec } of jobs) {
        const paths = files.map(getWorkloadPath);
        times.push(await measureBestTime(2, () => timeCall(() => runCommand(paths, spec))));
      }
      printRow(name, ...times, (times[1] / times[0]).toFixed(1));
    }
    printHeader("File", "Page, ms", "Peak wasm memory, MB");
    const measureRun = async (load, page) => [load, (await getWasmMemory(page)) / 1e6];
    for (const name of ["plays.csv", "tenfold.csv"])
      printRow(name, ...(await site.visitPage([getWorkloadPath(name)], {}, measureRun)));
  },

  async features() {
    printHeader("Job", "Page, ms", "Package", "Command", "Small: page", "package", "command");
    for (const [name, job] of Object.entries(JOBS)) {
      const times = [];
      for (const size of ["", "small-"]) {
        const paths = job.files.map((file) => getWorkloadPath(size + file));
        const urls = paths.map((path) => pathToFileURL(path));
        times.push(await timePage(paths, job));
        times.push(
          await timeCall(() => analyze(urls, job.spec)),
          await timeCall(() => runCommand(paths, job.spec)),
        );
      }
      printRow(name, ...times);
    }
  },

  async exports() {
    printHeader("Export of 240,000 rows", "Page, ms", "Command, with the analysis");
    const path = getWorkloadPath("tenth.csv");
    for (const [name, { view, button, flag }] of Object.entries(EXPORTS)) {
      const spec = view === "recalibration" ? { recalibrate: "isotonic" } : {};
      const pageTime = await site.visitPage([path], { spec, view }, (_, page) => timeDownload(page, button));
      const commandTime = flag && (await timeCall(() => runCommand([path], spec, [flag, `${path}.export`])));
      printRow(name, pageTime, commandTime ?? "–");
    }
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
    await parts[part]();
} finally {
  await site.close();
}
