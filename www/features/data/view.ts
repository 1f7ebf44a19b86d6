// Data view: notes, row counts by exclusion reason, and a preview of the table.

import { html, nothing, type TemplateResult } from "lit";
import { renderNote } from "../../components/notes.ts";
import { renderReportTable } from "../../components/report-table.ts";
import type { Report } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import "./preview.ts";

export function renderDataView(report: Report, context: ViewContext): TemplateResult {
  const { notes } = report;
  return html`
    ${notes.length > 0 ? html`<section><h2>Notes</h2>${notes.map((note) => renderNote(note, context.updateSpec))}</section>` : nothing}
    <section>${renderReportTable(report, { kind: "row-counts" })}</section>
    <section><fc-preview .context=${context}></fc-preview></section>
  `;
}
