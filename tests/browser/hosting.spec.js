import { readFileSync } from "node:fs";
import { startStaticHost } from "./servers.js";
import {
  EXAMPLE_TITLES,
  expect,
  getScoreCell,
  openExample,
  SMALL_CSV,
  setInputFiles,
  test,
  uploadFiles,
} from "./site.js";

test("the page works offline after loading from a sub-path of a static host", async ({ page, context }) => {
  test.slow();
  const server = await startStaticHost("dist");
  const failures = [];
  context.on("response", (response) => response.ok() || failures.push(response.url()));
  await page.goto(server.url, { waitUntil: "networkidle" });
  server.close();
  await context.setOffline(true);
  context.on("requestfailed", (request) => failures.push(request.url()));
  const goToLanding = () => page.getByRole("button", { name: "Forecheck", exact: true }).click();

  await test.step("a cancel", async () => {
    await setInputFiles(page.locator("input[type=file]").first(), {
      "long.csv": SMALL_CSV + "0.5,1\n".repeat(7e6),
    });
    await page.getByRole("button", { name: "Cancel" }).dispatchEvent("click");
    await expect(page.getByRole("button", { name: "Chance of rain" })).toBeVisible();
  });
  await test.step("a new file", async () => {
    await uploadFiles(page, { "small.csv": SMALL_CSV });
    await expect(getScoreCell(page, "Brier score")).toHaveText("0.1250");
  });
  await test.step("a workbook", async () => {
    await goToLanding();
    await uploadFiles(page, { "book.xlsx": readFileSync("tests/fixtures/book.xlsx") });
    await expect(getScoreCell(page, "Brier score")).toHaveText("0.5092");
  });
  for (const example of EXAMPLE_TITLES) {
    await goToLanding();
    await openExample(page, example);
    await expect(getScoreCell(page, "Brier score")).toHaveText(/^0\.\d{4}$/);
  }
  expect(failures).toEqual([]);
});
