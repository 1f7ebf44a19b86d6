// The overview's key metrics, each with a sentence that interprets its value.

import { html, nothing, type TemplateResult } from "lit";
import { getReportHandle } from "../../engine/report-handle.ts";
import { MAX_COLOR_COUNT } from "../../formats/embed-options.ts";
import {
  type ForecasterValue,
  formatInteger,
  getSeriesColor,
  type MetricCard,
  type Report,
} from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import { renderEditableName } from "./label-editor.ts";

/** Renders the forecaster at `selectedIndex`, or else the finding's subject and the first few others. */
export function renderKeyMetrics(
  report: Report,
  selectedIndex?: number,
  context?: ViewContext,
): TemplateResult | undefined {
  const keyMetrics = getReportHandle(report).buildKeyMetrics(selectedIndex);
  if (!keyMetrics) return undefined;
  const { cards, unlisted_count } = keyMetrics;
  const renderForecasterValue = ({ forecaster, text, interval }: ForecasterValue) => {
    const color = report.forecasters.length > MAX_COLOR_COUNT ? "inherit" : getSeriesColor(forecaster);
    const name = renderEditableName(report, report.forecasters[forecaster]?.name ?? "", context);
    return html`<li><span .style=${`color: ${color}`}>${name}</span> <strong>${text}</strong> <small>${interval}</small></li>`;
  };
  const renderCard = ({ label, values, detail, sentence }: MetricCard) => {
    const content =
      values.length > 1
        ? html`<ul>${values.map(renderForecasterValue)}</ul>`
        : html`<strong class="big">${values[0]?.text}</strong> <small>${detail}</small>`;
    return html`<div><dt>${label}</dt><dd>${content}<p class="small">${sentence}</p></dd></div>`;
  };
  return html`
    <div class="key-figures">
      <dl>${cards.map(renderCard)}</dl>
      ${unlisted_count > 0 ? html`<p class="small">The table of scores has ${formatInteger(unlisted_count)} more.</p>` : nothing}
    </div>
  `;
}
