import assert from "node:assert/strict";
import { test } from "node:test";
import { decompressFromBase64Url } from "../../www/formats/compression.ts";
import { buildLink, isLink, parseLinkParameters } from "../../www/formats/link.ts";
import { FORMAT_VERSION, isDataUrl, ValidationError } from "../../www/formats/validation.ts";
import type { Report } from "../../www/generated/engine.js";

const PAGE_URL = "https://site.example/forecheck/?tracking=1#old";
const decompressText = async (encoded = "") => (await decompressFromBase64Url(encoded)).text();

test("a link round-trips its spec and file, in the fragment only", async () => {
  const spec = { where: "team == 'A&B #1' and p > 50%", forecast: ["p + 0"] };
  const file = new File(["p,y\n0.7,1\n"], "Nîmes & Sète.csv");
  const url = new URL(
    await buildLink(PAGE_URL, { spec: { ...spec, views: ["curves"] }, view: "data", file }),
  );
  assert.equal(url.pathname + url.search, "/forecheck/");
  assert.ok(isLink(url.hash));

  const parameters = parseLinkParameters(url.hash);
  assert.deepEqual(
    [JSON.parse(parameters.spec), parameters.view, parameters.name],
    [spec, "data", file.name],
  );
  assert.equal(await decompressText(parameters.file), await file.text());
});

test("a linked report omits evidence and line numbers", async () => {
  const createReport = (lines: number[], evidence: object) =>
    ({ rows: { excluded: [{ count: 1, lines }] }, notes: [{ code: "a", evidence }] }) as unknown as Report;
  const url = new URL(await buildLink(PAGE_URL, { spec: {} }, createReport([7], { examples: ["private"] })));
  const json = await decompressText(parseLinkParameters(url.hash).report);
  assert.deepEqual(JSON.parse(json), createReport([], {}));
});

test("an anchor is not a link", () => {
  assert.deepEqual(["", "#methods", "#nav=1", "#spec={}"].map(isLink), [false, false, false, true]);
});

test("a link without a spec, or of a newer version, is rejected", () => {
  assert.throws(() => parseLinkParameters("#v=1"), ValidationError);
  assert.throws(() => parseLinkParameters(`#v=${FORMAT_VERSION + 1}&spec={}`), /newer version/);
});

test("a data URL must be HTTP(S) and have no credentials", () => {
  for (const url of ["https://data.example/a.csv", "http://data.example/"]) assert.ok(isDataUrl(url), url);
  for (const url of ["a.csv", "javascript:void 0", "file:///a.csv", "https://user:key@data.example/"])
    assert.throws(() => parseLinkParameters(`#spec={}&data=${encodeURIComponent(url)}`), /“data”/, url);
});
