import { gzipSync } from "node:zlib";
import { expect, getScoreCell, openView, SMALL_CSV, test, uploadFiles } from "./site.js";

const TEXT = "prévision,forecast,outcome\r\nNîmes à Sète,0.9,1\r\nOrléans “bis”,0.2,0\r\n";
const utf16 = Buffer.from(`\ufeff${TEXT}`, "utf16le");
const windows1252 = Buffer.from(TEXT.replace("“", "\x93").replace("”", "\x94"), "latin1");

const ENCODED_FILES = {
  "UTF-8": TEXT,
  "UTF-8 with a BOM": `\ufeff${TEXT}`,
  "UTF-16": utf16,
  "UTF-16BE": Buffer.from(utf16).swap16(),
  "Windows-1252": windows1252,
  "gzipped UTF-16": gzipSync(utf16),
  "gzipped Windows-1252": gzipSync(windows1252),
};

test("names and cells read the same in every encoding", async ({ page }) => {
  for (const [name, bytes] of Object.entries(ENCODED_FILES)) {
    await uploadFiles(page, { [`${name}.csv`]: bytes });
    await expect(page.locator("fc-workspace")).toContainText(`${name}.csv`);
    await expect(getScoreCell(page, "Brier score")).toHaveText("0.0250");
    await openView(page, "Data");
    for (const text of ["prévision", "Nîmes à Sète", "Orléans “bis”"])
      await expect(page.getByText(text, { exact: true }), name).toBeVisible();
  }
});

test("an ASCII file loads without the optional modules, and a non-ASCII file reports the failed download", async ({
  page,
  site,
}) => {
  await page.route(/(encodings|unpack)_bg.*wasm/, (route) => route.abort());
  await page.goto(site);
  await uploadFiles(page, { "ascii.csv": SMALL_CSV });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
  await uploadFiles(page, { "windows.csv": windows1252 });
  await expect(page.getByText("could not be downloaded")).toBeVisible();
});
