// Mutates the stored links and embeds in tests/fixtures. Each must open or throw a `ValidationError`.
//
//     node .fuzz/links.js [SECONDS]

import { readFileSync } from "node:fs";
import { compressToBase64Url, decompressFromBase64Url } from "../www/formats/compression.ts";
import { parseEmbedOptions } from "../www/formats/embed-options.ts";
import { decodeSnapshot } from "../www/formats/embed-snapshot.ts";
import { parseFragment } from "../www/formats/fragment.ts";
import { parseLinkParameters } from "../www/formats/link.ts";
import { ValidationError } from "../www/formats/validation.ts";

const TOKENS = ["", "%", "%00", "&v=9", "&spec=", "=", "null", "1e999", "[]", "{}", '"', '"__proto__"', "-"];

const readFixture = (name) =>
  readFileSync(new URL(`../tests/fixtures/stored/v1-${name}.txt`, import.meta.url), "utf8").trim();
const drawIndex = (count) => Math.floor(Math.random() * count);
const drawItem = (items) => items[drawIndex(items.length)];

function mutateText(text) {
  const start = drawIndex(Math.random() < 0.5 ? Math.min(text.length, 200) : text.length);
  return text.slice(0, start) + drawItem(TOKENS) + text.slice(start + drawIndex(drawItem([1, 4, 400])));
}

/** Replaces one value of `json`, which keeps it valid JSON. */
function mutateValue(json) {
  if (typeof json !== "object" || json === null || Math.random() < 0.1)
    return drawItem([null, -1, 1e300, "", "9", [], {}, true, [json], { toString: 1, valueOf: 1 }]);
  const key = drawItem(Object.keys(json));
  return Object.assign(Array.isArray(json) ? [] : {}, json, { [key]: mutateValue(json[key]) });
}

async function openLink(hash) {
  const { report, file } = parseLinkParameters(hash);
  await decompressFromBase64Url(report ?? file);
}

const openEmbed = async (hash) => decodeSnapshot(parseEmbedOptions(parseFragment(hash)).stored);

const links = ["link-file", "link-report", "link-spec"].map(readFixture);
const embed = readFixture("embed");
const snapshot = await openEmbed(embed);
const targets = [
  [openLink, () => mutateText(drawItem(links))],
  [openEmbed, () => mutateText(embed)],
  [decodeSnapshot, () => compressToBase64Url(JSON.stringify(mutateValue(snapshot)))],
];

let runCount = 0;
for (const seconds = Number(process.argv[2] ?? 600); process.cpuUsage().user < seconds * 1e6; runCount++) {
  const [openInput, createInput] = drawItem(targets);
  const input = await createInput();
  await openInput(input).catch((error) => {
    if (!(error instanceof ValidationError)) throw new Error(`Failed on ${input}`, { cause: error });
  });
}
console.log(`${runCount} inputs, no failure`);
