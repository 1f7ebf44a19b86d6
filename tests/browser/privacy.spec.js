import { startServer } from "./servers.js";
import {
  canFetch,
  expect,
  getScoreCell,
  openSetting,
  openView,
  SMALL_CSV,
  test,
  uploadFiles,
} from "./site.js";

test("neither the page nor its worker can reach another origin", async ({ page, request }) => {
  const received = [];
  const { origin, close } = await startServer(({ url }, response) => {
    received.push(url);
    response.writeHead(200, { "access-control-allow-origin": "*" }).end();
  });

  await uploadFiles(page, { "small.csv": SMALL_CSV });
  expect(await canFetch(page.workers()[0], `${origin}/worker`)).toBe(false);
  expect(await canFetch(page, `${origin}/page`)).toBe(false);
  await request.get(`${origin}/reachable`);
  close();
  expect(received).toEqual(["/reachable"]);
});

test("once loaded, the page scores files with no request at all", async ({ page, context }) => {
  await page.waitForLoadState("networkidle");
  await uploadFiles(page, { "first.csv": SMALL_CSV });
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await uploadFiles(page, { "second.csv": `${SMALL_CSV}1,1\n` });
  await expect(getScoreCell(page, "Brier score")).toHaveText("0.1000");
  expect(requests.filter((url) => !url.startsWith("blob:"))).toEqual([]);
});

test("markup in a file's name, header and cells is escaped", async ({ page }) => {
  const markup = "<img class=injected>";
  await uploadFiles(page, {
    [`${markup}.csv`]: `forecast ${markup},outcome,note\n0.9,1,${markup}\n0.2,0,b\n`,
  });
  await openSetting(page, "forecast");
  await expect(page.locator(".reading")).toContainText(`forecast ${markup}`);
  await expect(page.locator(".injected")).toHaveCount(0);
  await openView(page, "Data");
  await expect(page.getByRole("cell", { name: markup })).toBeVisible();
  await expect(page.locator(".injected")).toHaveCount(0);
});
