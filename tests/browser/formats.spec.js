import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { getCliReport } from "./cli.js";
import { downloadReportJson, expect, getScoreCell, openView, SMALL_CSV, test, uploadFiles } from "./site.js";

const FIXTURE_DIRECTORY = "tests/fixtures/formats";
const readFixture = (name) => readFileSync(`${FIXTURE_DIRECTORY}/${name}`);

test("every format gives the command's report, offline", async ({ page, context }) => {
  test.slow();
  await page.waitForLoadState("networkidle");
  await context.setOffline(true);
  const suffixes = [".csv", ".xlsx", ".json", ".jsonl", "-snappy.parquet", "-gzip.parquet", "-zstd.parquet"];
  for (const name of suffixes.map((suffix) => `table${suffix}`)) {
    await uploadFiles(page, { [name]: readFixture(name) });
    await expect(page.locator("fc-workspace")).toContainText(name);
    await openView(page, "Publish");
    const { forecasters, rows } = getCliReport(FIXTURE_DIRECTORY, name);
    const report = JSON.parse(await downloadReportJson(page));
    expect([report.forecasters[0].brier, report.rows.scored], name).toEqual([
      forecasters[0].brier,
      rows.scored,
    ]);
  }
});

test("Parquet in an archive is decoded", async ({ page }) => {
  await uploadFiles(page, { "table.parquet.gz": gzipSync(readFixture("table-zstd.parquet")) });
  await expect(page.locator(".reading")).toContainText("59 of 60 rows");
});

test("a large archive is decompressed by a helper worker, which reports damage and then exits", async ({
  page,
}) => {
  const formatRow = (_, index) => `${(index * 0.618_033_988_75) % 1},${index % 2}\n`;
  const text = `forecast,outcome\n${Array.from({ length: 150_000 }, formatRow).join("")}`;
  const archive = gzipSync(text, { level: 0 });
  const getScores = async (files) => {
    await uploadFiles(page, files);
    await expect(page.locator("h1")).toHaveText(Object.keys(files)[0]);
    return [await page.locator(".reading").innerText(), await getScoreCell(page, "Brier score").innerText()];
  };
  await page.waitForLoadState("networkidle");
  let workerCount = 0;
  page.on("worker", () => workerCount++);
  const scores = await getScores({ "large.csv.gz": archive });
  expect(workerCount).toBe(1);
  await expect.poll(() => page.workers().length).toBe(1);
  expect(scores).toEqual(await getScores({ "large.csv": text }));

  await uploadFiles(page, { "cut.csv.gz": archive.subarray(0, -100_000) });
  await expect(page.getByRole("alert")).toContainText("cannot be unpacked");
});

test("malformed JSON and Parquet show their cause, and the next file opens", async ({ page }) => {
  const parquet = readFixture("table-zstd.parquet");
  for (const [name, bytes, cause] of [
    ["cut.json", readFixture("table.json").subarray(0, 500), "may be cut short"],
    ["deep.json", "[".repeat(100_000), "limit of 64 levels"],
    ["cut.parquet", parquet.subarray(0, 1000), "it is cut short"],
    ["corrupt.parquet", Buffer.from(parquet).fill(0xff, 30, 300), "The Parquet file is damaged"],
    ["repeated.parquet", readFixture("repeated-values.parquet"), "limit of 20 million values"],
    ["formulas.xlsx", readFixture("uncalculated.xlsx"), "never calculated"],
  ]) {
    await uploadFiles(page, { [name]: bytes });
    await expect(page.getByRole("alert")).toContainText(name);
    await expect(page.getByRole("alert")).toContainText(cause);
  }
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
});

test("a saved report is recognised by its content, not its name", async ({ page }) => {
  await uploadFiles(page, { "report.txt": readFileSync("tests/fixtures/stored/v1-report.json") });
  await expect(page.getByText("A stored report, not verified.")).toBeVisible();
  const records = [{ finding: "a", spec: "b", forecasters: "c", forecast: 0.5, outcome: 1 }];
  await uploadFiles(page, { "report.json": JSON.stringify({ records }) });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.2500");
});

test("tables with one header are stacked, and a different one causes a prompt", async ({ page }) => {
  const [early, late] = [[{ forecast: 0.9, outcome: 1 }], [{ forecast: 0.3, outcome: 0 }]];
  await uploadFiles(page, {
    "tables.json": JSON.stringify({ early, late, market: [{ prob: 0.5, won: 1 }] }),
  });
  await page.getByRole("button", { name: "Read “early” and “late” together, 2 rows" }).click();
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.0500");
  await expect(page.locator(".reading")).toContainText("from all sheets with the same header");
});
