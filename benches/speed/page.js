// Times the built page in Chromium, by its own performance marks.

import { chromium } from "@playwright/test";
import { preview } from "vite";
import { chromiumPath } from "../../scripts/browsers.js";

const BLANK_TAB_DELAY_MS = 1200;

export async function openSite() {
  const server = await preview({ preview: { host: "127.0.0.1", port: 0 }, logLevel: "silent" });
  const browser = await chromium.launch({ executablePath: chromiumPath });
  return {
    /** Gives files to a fresh tab, hands the tab to `use` once the report is there, and closes it. */
    async visitPage(paths, { spec, view }, use) {
      const page = await browser.newPage();
      page.setDefaultTimeout(300_000);
      // The previous tab's exit and this one's start would otherwise compete with the site.
      await page.waitForTimeout(BLANK_TAB_DELAY_MS);
      const link = spec
        ? `#${new URLSearchParams({ v: 1, spec: JSON.stringify(spec), ...(view && { view }) })}`
        : "";
      await page.goto(server.resolvedUrls.local[0] + link);
      await page.evaluate(installObservers);
      await page.locator("input[type=file]").first().setInputFiles(paths);
      const load = await page.evaluate(() => window.reported);
      return Promise.resolve(use(load, page)).finally(() => page.close());
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** From a change of settings or view until its answer has been drawn. */
export function timeChange(page, change) {
  return page.locator("fc-workspace").evaluate(async (workspace, { spec, view }) => {
    const waitForFrame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    workspace.session.updateSpec(spec, view);
    do await waitForFrame();
    while (workspace.session.analysis.progress);
    // The heavy parts of a view are drawn in tasks of their own.
    await new Promise((resolve) => setTimeout(resolve));
    await waitForFrame();
    return performance.now() - start;
  }, change);
}

/** From a click on the button with this `name` until its file is saved. */
export async function timeDownload(page, name) {
  const button = page.getByRole("button", { name, disabled: false }).first();
  await button.waitFor();
  const start = performance.now();
  const [download] = await Promise.all([page.waitForEvent("download"), button.dispatchEvent("click")]);
  await download.path();
  return performance.now() - start;
}

export const getLongestTask = (page) => page.evaluate(() => window.longestTask);

/** Wasm memory never shrinks, so its size at the end is its peak. */
export const getWasmMemory = (page) =>
  page
    .locator("fc-workspace")
    .evaluate(async ({ session }) => (await session.analysis.getLoadedEngine()).getMemoryBytes());

function installObservers() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    window.longestTask = Math.max(window.longestTask, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  window.reported = new Promise((resolve, reject) => {
    setTimeout(
      () => reject(new Error(`No report came. The page says: ${document.body.textContent}`)),
      60_000,
    );
    new PerformanceObserver((list) => {
      if (list.getEntriesByName("forecheck:report").length === 0) return;
      resolve(performance.measure("load", "forecheck:file", "forecheck:report").duration);
    }).observe({ type: "mark" });
  });
}
