import { createHash } from "node:crypto";
import {
  clickDownload,
  downloadText,
  expect,
  expectAccessible,
  openView,
  SMALL_CSV,
  test,
  uploadFiles,
} from "./site.js";

test("a chart saves as SVG and as PNG, with its title and source", async ({ page }) => {
  await uploadFiles(page, { "<b>&.csv": SMALL_CSV });
  const title = await page.locator("fc-chart h3").textContent();
  const [texts, width] = await page.evaluate(
    (svg) => {
      const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      return [
        [...root.querySelectorAll("text")].map((text) => text.textContent.trim()),
        root.getAttribute("width"),
      ];
    },
    await downloadText(page, "Download as SVG"),
  );
  expect(texts.join(" ")).toContain(title);
  expect(texts.at(-1)).toBe("Source: <b>&.csv. Made with Forecheck.");
  const png = await clickDownload(page, "Download as PNG");
  expect([png.toString("ascii", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", width * 3]);
});

test("a table saves as CSV, where figures are numbers and formulas are escaped", async ({ page }) => {
  await uploadFiles(page, { "a.csv": "forecast;outcome;note\n0,125;1;=1+1\n0,875;0;b\n" });
  const scores = await downloadText(page, "Download as CSV: Scores");
  expect(scores).toMatch(/^Skill in sample \(proportion\),".*",-2\.0625,/m);
  await openView(page, "Data");
  expect(await downloadText(page, "Download as CSV: The file")).toContain(`\n2,"0,125",1,'=1+1\n`);
});

test("the method paragraph and the HTML report hold the file's SHA-256, and no cell", async ({
  page,
  context,
}) => {
  // More than one slice of hashing.
  const text = `${SMALL_CSV}private,1\n${"0.75,1\n0.25,0\n".repeat(320_000)}`;
  const sha256 = createHash("sha256").update(text).digest("hex");
  await uploadFiles(page, { "a.csv": text });
  await openView(page, "Publish");
  await expect(page.getByLabel("Method paragraph")).toHaveValue(new RegExp(`a.csv \\(SHA-256 ${sha256}\\)`));

  const html = await downloadText(page, "Report as HTML");
  expect(html).not.toContain("private");
  const report = await context.newPage();
  await report.setViewportSize({ width: 320, height: 640 });
  await report.setContent(html);
  await expect(report.getByText(sha256)).toBeVisible();
  await expect(report.getByRole("table", { name: "Scores" })).toContainText("0.0625");
  await expect(report.getByRole("img").first()).toBeVisible();
  await expectAccessible(report);
});

test("a slow export shows progress and can be cancelled", async ({ page }) => {
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await openView(page, "Data");
  const name = "Download as CSV: The file";
  await expect(page.getByRole("button", { name })).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1);
  await page.workers()[0].evaluate(() => {
    JSON.stringify = () => {
      for (;;);
    };
  });
  await page.getByRole("button", { name }).click();
  await expect(page.getByRole("progressbar", { name: "Saving" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  expect(await downloadText(page, name)).toContain("0.9,1");
});
