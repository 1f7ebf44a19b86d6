import { html, type TemplateResult } from "lit";
import type { Figure } from "../formats/embed-snapshot.ts";
import type { Report, RowQuery } from "../generated/engine.js";

/** The detail of the `publish` event. */
export interface PublishRequest {
  report: Report;
  figure: Figure;
  title: string;
}

/** Renders a button that dispatches `publish`, which opens `figure` in the Publish view. */
export function renderPublishButton(report: Report, figure: Figure, title: string): TemplateResult {
  const dispatchRequest = ({ target }: Event) => {
    const detail: PublishRequest = { report, figure: { ...figure, sections: report.spec.views }, title };
    target?.dispatchEvent(new CustomEvent("publish", { detail, bubbles: true }));
  };
  return html`<button type="button" class="save publish" aria-label="Publish: ${title}" @click=${dispatchRequest}>Publish</button>`;
}

/** Like `renderPublishButton`, for a table of the rows or questions that `query` selects. */
export function renderRowsPublishButton(
  report: Report | undefined,
  title: string,
  query: RowQuery,
): TemplateResult | undefined {
  return report && renderPublishButton(report, { rows: { title, query } }, title);
}
