import { mkdirSync, writeFileSync } from "node:fs";
import { launch } from "puppeteer-core";
import { firefoxPath } from "../../scripts/browsers.js";
import { expect, openExample, test } from "./site.js";

const readReportAndInput = async () => {
  const { analysis } = document.querySelector("fc-workspace").session;
  return { report: JSON.stringify(analysis.report), text: await analysis.files[0].text() };
};

test("Firefox and Chromium produce identical reports", async ({ page, site }, { outputDir }) => {
  test.skip(!firefoxPath && !process.env.CI, "Firefox is not on PATH.");
  test.slow();
  await openExample(page, "Win probabilities");
  const expected = await page.evaluate(readReportAndInput);
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(`${outputDir}/games.csv`, expected.text);

  // Playwright drives only its own build of Firefox.
  const browser = await launch({ browser: "firefox", executablePath: firefoxPath });
  try {
    const tab = await browser.newPage();
    await tab.goto(site);
    await (await tab.waitForSelector("input[type=file]")).uploadFile(`${outputDir}/games.csv`);
    await tab.waitForFunction(() => performance.getEntriesByName("forecheck:report").length > 0);
    expect(await tab.evaluate(readReportAndInput)).toEqual(expected);
  } finally {
    await browser.close();
  }
});
