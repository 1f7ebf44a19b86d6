import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderChart } from "../../components/chart.ts";
import { deferRender } from "../../components/defer-render.ts";
import { createSubmitHandler, renderForecasterSelect, resolveForecaster } from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderPagedTable } from "../../components/paged-table.ts";
import type { Report } from "../../generated/engine.js";
import { buildWindowSetting, formatPercentInput } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import { renderGroupPicker } from "./group-picker.ts";

/** Forecast histograms, and each group's share inside `spec.window`. */
@customElement("fc-distribution")
export class DistributionView extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) context!: ViewContext;
  @state() private selectedIndex?: number;

  override render(): TemplateResult | undefined {
    const { report } = this;
    const forecaster = resolveForecaster(report, this.selectedIndex);
    const histograms = report.distribution?.forecasters[forecaster];
    if (!report.distribution || !histograms) return undefined;
    // With one forecast per question, the first forecasts are all of them.
    const variants =
      histograms.first && JSON.stringify(histograms.first) !== JSON.stringify(histograms.all)
        ? [false, true]
        : [false];
    const renderHistogram = (first: boolean) =>
      html`<section>${deferRender(() => renderChart(report, { kind: "histogram", forecaster, first }))}</section>`;
    return html`
      <h2>Which forecasts were made</h2>
      ${renderForecasterSelect(report, forecaster, (index) => {
        this.selectedIndex = index;
      })}
      <div class="pair">${variants.map(renderHistogram)}</div>
      <section>
        ${this.renderWindowForm(report.distribution.window)} ${renderGroupPicker(this.context)}
        ${variants.map((first) => renderPagedTable(report, { kind: "window", forecaster, first }))}
      </section>
    `;
  }

  private renderWindowForm(bounds: [number, number]): TemplateResult {
    const handleSubmit = createSubmitHandler((form) => {
      const [first = 0, second = 0] = form.getAll("end").map(Number);
      this.context.updateSpec({ window: buildWindowSetting(first, second) });
    });
    const renderBoundInput = (label: string, share: number) =>
      html`<label class="inline">${label} <input name="end" type="number" min="0" max="100" step="any" required .value=${formatPercentInput(share)} />%</label>`;
    return html`<form class="actions" @submit=${handleSubmit}>${renderBoundInput("Window from", bounds[0])} ${renderBoundInput("Up to", bounds[1])} <button>Apply</button></form>`;
  }
}
