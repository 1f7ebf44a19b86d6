// Lists the information that a link or an embed discloses.

import { html, nothing, type TemplateResult } from "lit";
import type { Spec } from "../../generated/engine.js";
import type { Publication } from "./publication.ts";

/** Matches a string or number literal in a formula, which may be a value from a row. */
const LITERAL_PATTERN = /['"]|(?<![\w`])\d/;

export function renderDisclosure(
  noun: string,
  items: (string | false | undefined)[],
  spec: Spec,
): TemplateResult {
  const specValues = Object.entries(spec).flatMap(([key, value]) =>
    [value].flat().map((item) => [key, item]),
  );
  const valuesWithLiterals = specValues.filter(
    ([key, text]) =>
      typeof text === "string" &&
      (String(key).endsWith("where") || (/[=<>(]/.test(text) && LITERAL_PATTERN.test(text))),
  );
  return html`
    <div class="note contents">
      <p><b>Anyone who has this ${noun} can read:</b></p>
      <ul>
        ${items.map((item) => (item ? html`<li>${item}</li>` : nothing))}
        <li>
          Your settings, which name columns${valuesWithLiterals.length > 0 ? " and, in these formulas, may quote ids or other values from your rows:" : "."}
          ${valuesWithLiterals.map(([, text]) => html`<div><code>${text}</code></div>`)}
        </li>
      </ul>
      <details><summary>The settings in full</summary><code>${JSON.stringify(spec, undefined, " ")}</code></details>
    </div>
  `;
}

export const DATA_DISCLOSURE = "The data’s address, and so every row that is there.";

export function listFigureDisclosures({ inputs, rowPage, files }: Publication): string[] {
  const trace = rowPage?.trace;
  const figures = inputs.figure?.rows
    ? "Every cell of the table, as the preview shows it."
    : trace
      ? `The name, forecasts and outcome of “${trace.name}”.`
      : "The chart, its table and its caveats. No rows, example cells or line numbers, though a figure for a bin of one row is that row’s own.";
  const names = files.map(({ name }) => `“${name}”`).join(", ");
  return names ? [figures, `The name and SHA-256 of ${names}.`] : [figures];
}
