import { html, type TemplateResult } from "lit";
import { join } from "lit/directives/join.js";
import { formatCount, formatInteger } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";

const MAX_LISTED_NAMES = 4;

/** Returns the label for a value of `spec.sheet`, in which a leading `*` stacks sheets. */
export function formatSheet(sheet: string): string {
  if (!sheet.startsWith("*")) return sheet;
  return sheet === "*" ? "all sheets with the same header" : `all sheets like ${sheet.slice(1)}`;
}

/** Renders a one-sentence summary of the resolved spec. */
export function renderSpecSummary({ analysis: { report } }: ViewContext): TemplateResult | undefined {
  if (!report) return undefined;
  const { spec } = report;
  const { scored, read } = report.rows;
  const { basis } = report.finding;
  const clauses: [string, string | string[] | null | undefined][] = [
    // A report from release 0.1 has no `basis`.
    [": ", basis ? undefined : spec.forecast],
    [" against ", basis ? undefined : spec.outcome],
    [spec.sheet?.startsWith("*") ? ", from " : ", from sheet ", spec.sheet && formatSheet(spec.sheet)],
    [", for each ", spec.forecaster],
    [", dated by ", spec.time],
    [", known after ", spec.lag],
    [", one question per ", spec.question],
    [", clustered by ", String(spec.cluster) === String(spec.question) ? undefined : spec.cluster],
    [", where ", spec.where],
    [", scoring ", spec.score_where],
    [", keeping ", spec.keep === "all" ? undefined : spec.keep],
  ];
  const renderedClauses = clauses.map(([prefix, value]) => {
    const names = [value ?? []].flat().filter((name) => name !== "none");
    const overflowText =
      names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : "";
    const listedNames = names.slice(0, MAX_LISTED_NAMES).map((name) => html`<b>${name}</b>`);
    return names.length > 0 ? html`${prefix}${join(listedNames, ", ")}${overflowText}` : undefined;
  });
  // The exclusions end the line, after the count of the rows that remain.
  const [interpretation, exclusions] = basis?.split(/ (?=Left out: \d)/) ?? [];
  const total =
    scored < read && !exclusions
      ? `${formatInteger(scored)} of ${formatCount(read, "row")}`
      : formatCount(scored, "row");
  return html`${interpretation} ${total}${renderedClauses}. ${exclusions}`;
}
