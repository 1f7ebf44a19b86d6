import { readFileSync } from "node:fs";
import {
  clickVerify,
  decompressText,
  expect,
  GAMES_CSV,
  getCopyBoxText,
  getEmbedStatus,
  getSnapshot,
  openEmbed,
  openPublish,
  RAIN_CSV,
  REPRODUCED,
  selectEmbedView,
  test,
} from "./article.js";
import {
  clickDownload,
  downloadReportJson,
  downloadText,
  openExample,
  openFresh,
  openView,
  setInputFiles,
  uploadFiles,
} from "./site.js";

const getField = (page, name) => page.getByRole("textbox", { name, exact: true });
const getPreview = (page) => page.locator(".previews > :not([inert])");
const removeSpaces = (texts) => texts.join("").replace(/\s/g, "");

async function openGames(page, site, spec = {}) {
  const columns = { forecast: ["model", "market"], outcome: "outcome", question: "game" };
  await openFresh(page, `${site}#spec=${JSON.stringify({ ...columns, ...spec })}`);
  await uploadFiles(page, { "games.csv": GAMES_CSV });
}

/** Returns the text of an SVG document or element, and the fill color of each dot. */
const readSvg = (page, source) =>
  page.evaluate((source) => {
    const root = new DOMParser().parseFromString(source, "image/svg+xml");
    return {
      texts: [...root.querySelectorAll("text")].map((text) => text.textContent),
      fills: [...root.querySelectorAll("circle")].map((dot) => dot.getAttribute("fill").toLowerCase()),
      size: ["width", "height"].map((name) => Number(root.documentElement.getAttribute(name))),
    };
  }, source);

/** Asserts that the SVG has the preview's text and dot colors, in order. Returns the SVG's content. */
async function expectSvgMatchesPreview(page) {
  const image = await readSvg(page, await downloadText(page, "Chart as SVG"));
  const preview = await getPreview(page)
    .locator(".body")
    .evaluate((body) => ({
      texts: [...body.querySelectorAll("p, text, th, td")].map((element) => element.textContent),
      fills: [...body.querySelectorAll("circle")].map((dot) => getComputedStyle(dot).fill),
    }));
  expect(removeSpaces(image.texts)).toBe(removeSpaces([...preview.texts, "Made with Forecheck"]));
  const toRgb = (hex) => `rgb(${[...Buffer.from(hex.slice(1), "hex")].join(", ")})`;
  expect(image.fills.map(toRgb)).toEqual(preview.fills);
  return image;
}

/** Returns the share of the SVG's dark pixels that have no dark pixel near them in the PNG, or the reverse. */
async function measureImageDifference(page) {
  const [svg, png] = [await clickDownload(page, "Chart as SVG"), await clickDownload(page, "Chart as PNG")];
  const urls = [`svg+xml;base64,${svg.toString("base64")}`, `png;base64,${png.toString("base64")}`];
  const blankPage = await page.context().newPage();
  const difference = await blankPage.evaluate(async (urls) => {
    const images = urls.map((url) => Object.assign(new Image(), { src: `data:image/${url}` }));
    await Promise.all(images.map((image) => image.decode()));
    const { width, height } = images[0];
    const masks = images.map((image) => {
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.imageSmoothingQuality = "high";
      context.drawImage(image, 0, 0, width, height);
      return context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 1);
    });
    const offsets = [-2, -1, 0, 1, 2].flatMap((y) => [-2, -1, 0, 1, 2].map((x) => y * width + x));
    const measureUnmatchedShare = (mask, other) => {
      const darkPixels = [...mask.keys()].filter((index) => mask[index] < 160);
      const isUnmatched = (index) => offsets.every((offset) => !(other[index + offset] < 215));
      return darkPixels.filter(isUnmatched).length / darkPixels.length;
    };
    return Math.max(measureUnmatchedShare(...masks), measureUnmatchedShare(...masks.toReversed()));
  }, urls);
  await blankPage.close();
  return difference;
}

const VIEW_FILES = {
  "forecast-updates.csv": ["leaderboard", "lead-time"],
  "three-way-odds.csv": ["categories"],
  "two-elections.csv": ["periods"],
  "cyclewatch-bin-table.csv": ["implied"],
};

async function expectFormsAgree(page, views) {
  await openView(page, "Publish");
  for (const view of views) {
    await selectEmbedView(page, view);
    await expectSvgMatchesPreview(page);
    expect(await measureImageDifference(page), view).toBeLessThan(0.01);
  }
}

test("the embed, the SVG and the PNG agree for the views of two forecasters", async ({ page, site }) => {
  test.slow();
  await openGames(page, site, { by: "quarter", claim: "model.brier=0.25" });
  const views = [
    "scores",
    "reliability",
    "corp",
    "roc",
    "murphy",
    "skill",
    "breakdown",
    "claims",
    "comparison",
    "ranking",
  ];
  await expectFormsAgree(page, views);
});

for (const [name, views] of Object.entries(VIEW_FILES))
  test(`the embed, the SVG and the PNG agree for ${views.join(", ")}`, async ({ page }) => {
    await uploadFiles(page, { [name]: readFileSync(`tests/acceptance/made/${name}`) });
    await expectFormsAgree(page, views);
  });

test("a table of rows is published only with consent, and reproduces", async ({ page, site, data }) => {
  await openGames(page, site);
  await openView(page, "Data");
  await page.getByRole("button", { name: "Publish: The file, as it was read" }).click();
  await expect(getPreview(page)).toContainText("12 of 240 rows are shown.");
  await expect(getField(page, "The code")).toHaveValue("");
  await expect(page.getByRole("button", { name: "Chart as SVG" })).toBeDisabled();
  await page.getByRole("checkbox", { name: "gives away rows of your file" }).check();
  await expectSvgMatchesPreview(page);
  const stored = await getSnapshot(page);
  expect(new Set(decompressText(stored).match(/"g\d+"/g))).toEqual(new Set(['"g0"', '"g1"', '"g2"']));
  data.files["/games.csv"] = GAMES_CSV;
  await openEmbed(page, site, { stored, data: `${data.origin}/games.csv`, verify: "now" });
  await expect(getEmbedStatus(page)).toHaveText(REPRODUCED);
});

test("one editor drives the embed, the images, the link and the HTML report", async ({ page, site }) => {
  await openGames(page, site);
  await openView(page, "Publish");
  await page.getByRole("button", { name: "Add a note" }).click();
  const edits = {
    Title: "Our title",
    Subtitle: "Our subtitle",
    Source: "Our source",
    "Horizontal axis": "Our axis",
    "Note 1": "Our note",
  };
  for (const [name, text] of Object.entries(edits)) await getField(page, name).fill(text);
  await page.getByRole("combobox", { name: "Highlight" }).selectOption({ index: 1 });
  await page.getByText("Series names").click();
  await getField(page, "Name of “market”").fill("Our rival");
  await page.getByText("Colours and font").click();
  await page.getByLabel("Series colour 1").fill("#990f3d");
  await page.getByLabel("Background colour").fill("#fff1e5");
  await getField(page, "Font").fill("Georgia, serif");
  await getField(page, "Theme name").fill("House");
  await page.getByRole("button", { name: "Save the theme" }).click();

  await expect(getPreview(page).locator("svg")).toContainText("Our rival");
  const image = await expectSvgMatchesPreview(page);
  expect(image.fills).toEqual(expect.arrayContaining(["#990f3d", "#a3aab3"]));
  const html = await downloadText(page, "Report as HTML");
  for (const text of [...Object.values(edits), "Our rival", "Georgia"]) expect(html).toContain(text);
  const png = await clickDownload(page, "Chart as PNG");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(image.size.map((length) => length * 3));
  const cornerPixel = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const context = new OffscreenCanvas(2, 2).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
    return [...context.getImageData(1, 1, 1, 1).data];
  }, png.toString("base64"));
  expect(cornerPixel).toEqual([255, 241, 229, 255]);

  await getField(page, "Where Forecheck is hosted").fill("https://news.example/check");
  await expect(getField(page, "The link")).toHaveValue(/^https:\/\/news\.example\/check\/#/);
  const link = (await getCopyBoxText(page, "link")).replace("https://news.example/check/", site);
  await openPublish(page);
  await expect(getField(page, "Title")).toHaveValue(edits.Title);

  await openFresh(page, link);
  const figure = page.locator("forecheck-widget");
  for (const text of Object.values(edits)) await expect(figure.locator(".body")).toContainText(text);
  await figure.getByRole("combobox", { name: "Series" }).selectOption("");
  await expect(figure.locator("circle[fill='var(--faint)']")).toHaveCount(0);
  await clickVerify(figure);
  await setInputFiles(figure.frameLocator("iframe").locator("input"), { "games.csv": GAMES_CSV });
  await expect(getEmbedStatus(figure.frameLocator("iframe"))).toHaveText(REPRODUCED);

  await page.goto(site);
  await openPublish(page);
  await page.getByRole("combobox", { name: "Saved theme" }).selectOption("House");
  await expect(getPreview(page).locator(".card")).toHaveCSS("background-color", "rgb(255, 241, 229)");
});

test("each view's charts and tables publish as they are shown, and reproduce", async ({
  page,
  site,
  data,
}) => {
  test.slow();
  await openGames(page, site, { by: "quarter", claim: "model.brier=0.25" });
  const snapshots = [];
  for (const view of [
    "Report",
    "Comparison",
    "Breakdown",
    "Diagnostics",
    "Distribution",
    "Traces",
    "Recalibration",
    "Check a number",
  ]) {
    await openView(page, view);
    const buttons = page.getByRole("button", { name: "Publish: " });
    await expect(buttons.first()).toBeVisible();
    await expect(page.locator("fc-chart:not(:has(.publish))")).toHaveCount(0);
    const button = view === "Comparison" ? buttons.last() : buttons.first();
    const title = (await button.getAttribute("aria-label")).replace("Publish: ", "");
    await button.click();
    await expect(page.getByRole("combobox", { name: "Show" }).locator(":checked")).toHaveText(title);
    await expectSvgMatchesPreview(page);
    const stored = await getSnapshot(page);
    expect(decompressText(stored)).not.toContain("of the file.");
    if (["Breakdown", "Traces", "Recalibration"].includes(view)) snapshots.push(stored);
  }
  data.files["/games.csv"] = GAMES_CSV;
  for (const stored of snapshots) {
    await openEmbed(page, site, { stored, data: `${data.origin}/games.csv`, verify: "now" });
    await expect(getEmbedStatus(page)).toHaveText(REPRODUCED);
  }
});

test("an example is labelled simulated in every form, and one forecaster gets its own finding", async ({
  page,
}) => {
  await openExample(page, "Football results");
  await openView(page, "Publish");
  await getField(page, "Subtitle").fill("Our subtitle");
  const forecasters = page.getByRole("combobox", { name: "Forecaster" });
  await forecasters.selectOption({ index: 2 });
  const forms = [await getCopyBoxText(page, "code"), await getCopyBoxText(page, "link")];
  for (const form of forms) expect(form).toContain("simulated=true");
  await expect(getPreview(page)).toContainText("Simulated data");
  expect(await downloadText(page, "Chart as SVG")).toContain("Simulated data");
  for (const text of [await downloadText(page, "Report as HTML"), await downloadReportJson(page)])
    expect(text).toContain("The data is simulated.");
  const { finding } = JSON.parse(decompressText(await getSnapshot(page))).shown;
  const [, firstName, secondName] = await forecasters.locator("option").allTextContents();
  expect(finding).toContain(secondName);
  expect(finding).not.toContain(firstName);
});

test("the code is withheld until the data's address serves the exact file", async ({ page, data }) => {
  await openPublish(page, { "Pasted cells": RAIN_CSV });
  data.files["/other.csv"] = `${RAIN_CSV}0.5,1\n`;
  data.files["/hosted.csv"] = await clickDownload(page, "Download “Pasted cells”");
  const checkAddress = async (name) => {
    await page.getByLabel("The data’s address, if").fill(`${data.origin}/${name}`);
    await page.getByRole("button", { name: "Check the address" }).click();
  };
  await checkAddress("other.csv");
  await expect(page.getByRole("alert")).toContainText("SHA-256 differs");
  await expect(getField(page, "The code")).toHaveValue("");
  await checkAddress("hosted.csv");
  await expect(getField(page, "The code")).toHaveValue(/hosted\.csv/);
});

test("a phone shows every forecaster's scores, and a widget follows a dark article", async ({
  page,
  site,
  article,
}) => {
  await openGames(page, site, { forecast: ["model", "market", "model / 2", "market / 2"] });
  await openView(page, "Publish");
  await selectEmbedView(page, "scores");
  await page.getByRole("combobox", { name: "Article" }).selectOption("auto");
  await page.getByRole("combobox", { name: "Code" }).selectOption("widget");
  const code = await getCopyBoxText(page, "code");
  await page.setViewportSize({ width: 380, height: 700 });
  await article(`<main style="background:#101820">${code}</main>`, "style-src-attr 'unsafe-inline'");
  await expect(page.locator(".card")).toHaveCSS("background-color", "rgb(16, 24, 32)");
  await expect(page.locator(".card")).toHaveCSS("color", "rgb(233, 235, 238)");
  await expect(page.getByRole("row", { name: /^Brier score/ }).getByRole("cell")).toHaveCount(4);
  expect(await page.locator(".body").evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
});
