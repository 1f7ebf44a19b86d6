// Questions with three or more outcomes, on the page.

import {
  expect,
  expectAccessible,
  getScoreCell,
  getTableRows,
  openExample,
  openSetting,
  openView,
  test,
  uploadFiles,
  waitForResults,
} from "./site.js";

/** Each of the three levels happens in a third of the questions, under the same forecast. */
function buildLevelsCsv() {
  const probabilities = Object.entries({ low: 0.5, mid: 0.3, high: 0.2 });
  const lines = Array.from({ length: 30 }, (_, id) =>
    probabilities.map(([level, p], index) => `q${id},${level},${p},${Number(id % 3 === index)}`),
  );
  return `question_id,level,probability,outcome\n${lines.flat().join("\n")}\n`;
}

test("categories are scored whole, and ordering them gives the ranked probability score", async ({
  page,
}) => {
  await uploadFiles(page, { "levels.csv": buildLevelsCsv() });
  // (0.38 + 0.78 + 0.98) ÷ 3
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.7133");
  await expect(getScoreCell(page, "Ranked probability score")).toHaveCount(0);

  const control = await openSetting(page, "category_order");
  await expect(control.getByRole("listitem")).toContainText(["high", "low", "mid"]);
  for (const name of ["low", "mid"]) {
    await control.getByRole("button", { name: `Move up: ${name}` }).click();
    await waitForResults(page);
  }
  // (0.145 + 0.145 + 0.445) ÷ 3
  await expect(getScoreCell(page, "Ranked probability score")).toHaveText("0.2450");
  await expect(getTableRows(page, "Each outcome")).toContainText(["low", "mid", "high"]);
  await expectAccessible(page);
});

for (const width of [1280, 320]) {
  test(`the football example finds the underrated draws at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await openExample(page, "Football results");
    await expect(page.locator(".finding")).toContainText("1,520 forecasts of “home”, “draw” or “away”");
    await expect(page.locator(".finding")).toContainText(/“draw” from \S+ were too low/);
    await expect(page.locator(".key-figures")).toContainText("Ranked probability score");
    await expectAccessible(page);
    await openView(page, "Comparison");
    await expect(page.getByRole("table", { name: "Head to head" })).toContainText("Shared forecasts");
  });
}
