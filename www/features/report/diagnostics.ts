import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderChart } from "../../components/chart.ts";
import { renderSelect, toForecasterOptions } from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderReportTable } from "../../components/report-table.ts";
import type { CurveKind, Report } from "../../generated/engine.js";

/** Diagnostic curves and the table of calibration statistics. */
@customElement("fc-diagnostics")
export class Diagnostics extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  /** Name of the selected forecaster, or "" for all. */
  @state() private selectedName = "";

  override render(): TemplateResult {
    const { report } = this;
    const names = report.forecasters.map(({ name }) => name);
    const forecaster = names.includes(this.selectedName) ? names.indexOf(this.selectedName) : undefined;
    const curves = report.curves[forecaster ?? 0];
    const hasTimeSeries = (curves?.over_time.length ?? 0) > 1;
    const renderCurve = (curve: CurveKind, forecasterIndex: number | undefined, hasData: unknown) =>
      hasData ? renderChart(report, { kind: "curve", curve, forecaster: forecasterIndex }) : nothing;
    const selectForecaster = (name: string) => {
      this.selectedName = name;
    };
    return html`
      <h2 class="visually-hidden">Diagnostics</h2>
      ${names.length > 1 ? renderSelect("Show", [["", "All forecasters"], ...toForecasterOptions(report.forecasters).slice(0, names.length)], this.selectedName, selectForecaster) : nothing}
      <section class="diagnostics">
        ${renderCurve("corp", forecaster, curves?.corp.length)} ${renderCurve("roc", forecaster, true)}
        ${renderCurve("murphy", forecaster, curves?.murphy.length)} ${renderCurve("skill", forecaster, hasTimeSeries)}
        ${renderCurve("reference", forecaster ?? 0, hasTimeSeries && !report.forecasters[0]?.categorical)}
      </section>
      <section>${renderReportTable(report, { kind: "diagnostics" })}</section>
    `;
  }
}
