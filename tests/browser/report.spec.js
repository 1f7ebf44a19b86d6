import {
  expect,
  expectAccessible,
  getScoreCell,
  getViewLabels,
  openExample,
  openSetting,
  openView,
  SMALL_CSV,
  setInputFiles,
  test,
  uploadFiles,
  waitForResults,
} from "./site.js";

const LARGE_CSV = `forecast,outcome\n${"0.25,0\n0.75,1\n".repeat(500_000)}`;

test("uploading a file renders a finding, scores and a chart", async ({ page }) => {
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await expect(page.locator(".finding h2")).not.toBeEmpty();
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
  const hasPixels = (canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  expect(await page.locator("canvas").evaluate(hasPixels)).toBe(true);
  const getMarkNames = () =>
    page.evaluate(() => performance.getEntriesByType("mark").map(({ name }) => name));
  await expect.poll(getMarkNames).toEqual(["forecheck:file", "forecheck:report"]);
});

test("a file can be dropped, and cells can be pasted", async ({ page }) => {
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, SMALL_CSV);
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "forecast\toutcome\n90%\tyes\n30%\tno\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.0500");
});

test("chart tooltips respond to the keyboard and the pointer", async ({ page }) => {
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  const plot = page.getByRole("application");
  await plot.press("End");
  await expect(plot).toContainText("When it said about 90%, it happened 100% of the time.");
  await plot.hover({ position: { x: 60, y: 300 } });
  await expect(plot).toContainText("When it said about 20%, it happened 0% of the time.");
});

test("Back and Forward step through settings, and a reload keeps them", async ({ page }) => {
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await (await openSetting(page, "reference")).getByRole("combobox").selectOption("0.5");
  await openView(page, "Data");
  await page.goBack();
  await expect(page.locator(".key-figures")).toContainText("with always saying 0.5");
  await page.goBack();
  await expect(page.locator(".key-figures")).toContainText("overall rate");
  await page.goForward();
  await page.reload();
  await expect(page.getByRole("status")).toContainText("choose small.csv again");
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await expect(page.locator(".key-figures")).toContainText("with always saying 0.5");
});

test("a second file replaces one that is still being read", async ({ page }) => {
  await page.evaluate(
    ([large, small]) => {
      for (const text of [large, small]) {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "same-name.csv"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      }
    },
    [LARGE_CSV, SMALL_CSV],
  );
  await waitForResults(page);
  await expect(getScoreCell(page, "Forecasts")).toHaveText("4");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("Cancel stops the analysis, and the page accepts the next file", async ({ page, context }) => {
  // The unpack module's request never completes, so the analysis cannot finish before the click.
  await context.route("**/unpack*", () => {});
  await setInputFiles(page.locator("input[type=file]"), { "slow.zip": "PK\x03\x04" });
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("Choose a file")).toBeVisible();
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
});

test("a crashed worker is reported and replaced", async ({ page }) => {
  await uploadFiles(page, { "small.csv": SMALL_CSV });
  await page.workers()[0].evaluate(() => {
    JSON.stringify = () => {
      throw new RangeError("out of memory");
    };
  });
  const reference = (await openSetting(page, "reference")).getByRole("combobox");
  await reference.selectOption("0.5");
  await expect(page.getByRole("alert")).toContainText("out of memory");
  await page.goBack();
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["light", 320],
  ["dark", 1280],
  ["dark", 320],
]) {
  test(`every screen is accessible: ${colorScheme}, ${width} px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expectAccessible(page);
    await openExample(page, "Win probabilities");
    await expect(page.locator(".finding")).toContainText("The forecasts of model were overconfident");
    const labels = await getViewLabels(page);
    expect(labels).toHaveLength(10);
    for (const label of labels) {
      await openView(page, label);
      await expectAccessible(page);
    }
    await uploadFiles(page, { "words.csv": "team,coach\nOwls,Kim\nFoxes,Ito\n" });
    await openSetting(page, "seed");
    await expectAccessible(page);
  });
}
