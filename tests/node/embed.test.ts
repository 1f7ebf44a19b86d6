import assert from "node:assert/strict";
import { test } from "node:test";
import { compressToBase64Url } from "../../www/formats/compression.ts";
import { buildIframeCode, buildWidgetCode } from "../../www/formats/embed-code.ts";
import { MAX_TEXT_LENGTHS, parseEmbedOptions } from "../../www/formats/embed-options.ts";
import { decodeSnapshot, type EmbedSnapshot, encodeSnapshot } from "../../www/formats/embed-snapshot.ts";
import { parseFragment } from "../../www/formats/fragment.ts";
import { CORRUPT_DATA_MESSAGE, FORMAT_VERSION } from "../../www/formats/validation.ts";

const SITE_URL = "https://site.example/forecheck/";
const HEIGHTS = { desktop: 400, phone: 500 };
const MARKUP = `"><b>A & B</b>`;
const ESCAPED_MARKUP = "&quot;&gt;&lt;b&gt;A &amp; B&lt;/b&gt;";

const SNAPSHOT: EmbedSnapshot = {
  version: FORMAT_VERSION,
  release: "0.1.0",
  files: [{ name: "simulated.csv", sha256: "0".repeat(64) }],
  recipe: { view: "scores", spec: { seed: 1 } },
  shown: {
    finding: "A finding.",
    warnings: [],
    tables: [
      { title: "Scores", head: ["Score", "Value"], rows: [["Brier", { text: "0.125", tone: "strong" }]] },
    ],
  },
};

const decodeJson = async (json: unknown) => decodeSnapshot(await compressToBase64Url(JSON.stringify(json)));

test("widget code escapes attribute values and omits empty options", () => {
  const code = buildWidgetCode(SITE_URL, { heading: MARKUP, source: "" }, HEIGHTS);
  assert.ok(code.includes(`src="${SITE_URL}widget.js"`), code);
  assert.ok(code.includes(` heading="${ESCAPED_MARKUP}"`) && !code.includes("source"), code);
});

test("iframe code carries its options in the URL fragment", () => {
  const code = buildIframeCode(SITE_URL, { heading: MARKUP, spec: '{"bins": 5}' }, HEIGHTS);
  assert.ok(code.includes(` title="${ESCAPED_MARKUP}"`), code);
  const url = new URL(code.match(/ src="([^"]+)"/)?.[1]?.replaceAll("&amp;", "&") ?? "");
  assert.equal(url.pathname + url.search, "/forecheck/embed.html");
  assert.deepEqual(parseEmbedOptions(parseFragment(url.hash)), { heading: MARKUP, spec: { bins: 5 } });
});

test("an invalid option is rejected by name", () => {
  const invalidOptions = {
    heading: "x".repeat(MAX_TEXT_LENGTHS.heading + 1),
    spec: "{",
    theme: "sepia",
    colors: "red;x",
    font: "a;b",
  };
  for (const [name, value] of Object.entries(invalidOptions))
    assert.throws(() => parseEmbedOptions({ [name]: value }), new RegExp(`“${name}”`));
});

test("a snapshot round-trips, without unknown fields", async () => {
  assert.deepEqual(await decodeSnapshot(await encodeSnapshot(SNAPSHOT)), SNAPSHOT);
  assert.deepEqual(await decodeJson({ ...SNAPSHOT, unknown: 1 }), SNAPSHOT);
});

test("an invalid snapshot is rejected with its cause", async () => {
  await assert.rejects(decodeJson({ version: FORMAT_VERSION + 1 }), /newer version/);
  await assert.rejects(decodeJson({ ...SNAPSHOT, files: [{ name: "a", sha256: "0" }] }), /“files.0.sha256”/);
  await assert.rejects(decodeJson({ version: { toString: 1, valueOf: 1 } }), /“version”/);
  await assert.rejects(decodeJson(null), /“content”/);
  await assert.rejects(decodeSnapshot(await compressToBase64Url("{")), { message: CORRUPT_DATA_MESSAGE });
});
