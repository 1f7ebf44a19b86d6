import { expect, getScoreCell, SMALL_CSV, test, uploadFiles } from "./site.js";

test.use({
  launchOptions: ({ launchOptions }, use) => use({ ...launchOptions, args: ["--js-flags=--expose-gc"] }),
});

test("a file is read completely when garbage collection runs during each chunk read", async ({ page }) => {
  await expect.poll(() => page.workers().length).toBe(1);
  await page.workers()[0].evaluate(() => {
    const { read } = ReadableStreamBYOBReader.prototype;
    ReadableStreamBYOBReader.prototype.read = function (buffer) {
      gc({ type: "major", execution: "async" });
      return read.call(this, buffer);
    };
  });
  await uploadFiles(page, { "long.csv": SMALL_CSV + "0.5,1\n".repeat(4e6) });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.2500");
});
