import { expect, expectAccessible, getScoreCell, test, uploadFiles, waitForResults } from "./site.js";

/** Either `alpha` or `beta` could be the outcome. Against `beta`, the Brier score is 0.125. */
const AMBIGUOUS_CSV = "id,prob,alpha,beta\na,0.9,1,1\nb,0.2,1,0\nc,0.7,0,1\nd,0.6,0,0\n";

test("a prompt highlights each choice's columns, and the report states the chosen one", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await uploadFiles(page, { "simulated.csv": AMBIGUOUS_CSV });
  const highlightedHeaders = page.locator("fc-prompt thead .highlighted");
  await expect(highlightedHeaders).toHaveText(["prob", "alpha"]);
  const choice = page.getByRole("button", { name: "against “beta”" });
  await choice.focus();
  await expect(highlightedHeaders).toHaveText(["prob", "beta"]);
  await expectAccessible(page);
  await choice.click();
  await waitForResults(page);
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
  await expect(page.getByText("Scored: “prob”, against “beta”.")).toBeVisible();
});
