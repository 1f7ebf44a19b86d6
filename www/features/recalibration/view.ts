import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderChart } from "../../components/chart.ts";
import { renderSelect, type SelectOption, toForecasterOptions, toOptions } from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderReportTable } from "../../components/report-table.ts";
import { formatTable } from "../../engine/report-tables.ts";
import type {
  Audit,
  AuditPart,
  Method,
  OutsideBand,
  Recalibration,
  Replay,
  Report,
} from "../../generated/engine.js";
import { formatCount, type TableKind } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import { type MapSource, renderUnloadButton } from "./map-files.ts";
import { renderThresholdSettings } from "./thresholds.ts";

/** A table with more periods than this is collapsed initially. */
const MAX_EXPANDED_PERIODS = 20;
const STATUS_LABELS = { refused: "Refused", provisional: "Provisional", established: "Established" };
const METHOD_LABELS: Record<Method, string> = { isotonic: "Isotonic", platt: "Platt", beta: "Beta" };
const OUTSIDE_BAND_LABELS: Record<OutsideBand, string> = {
  map: "The map’s value",
  "base-rate": "The base rate",
};

/** Recalibration view: the fitted map, its out-of-sample audit, and the replay of a saved map. */
@customElement("fc-recalibration")
export class RecalibrationView extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) context!: ViewContext;
  /** Name of the selected group. */
  @state() private selectedGroup = "";
  @state() private expandedTitles: string[] = [];

  override render(): TemplateResult | undefined {
    const { recalibration, replay } = this.report;
    if (!recalibration) return undefined;
    const { groups } = recalibration;
    const groupIndex = Math.max(
      0,
      groups.findIndex(({ name }) => name === this.selectedGroup),
    );
    return html`
      ${replay && this.renderReplay(replay)}
      <section>${this.renderControls(recalibration)}</section>
      ${groups.length > 0 ? html`<section>${renderReportTable(this.report, { kind: "decisions" })}</section>` : nothing}
      ${this.renderAudit(recalibration, groups[groupIndex] ?? recalibration, groups.length > 0 ? groupIndex : undefined)}
      <section class="fitted-map"><h2>Use the ${replay ? "new " : ""}map</h2>${this.renderMapFiles("fitted")}</section>
      <section>${renderThresholdSettings(this.context)}</section>
    `;
  }

  private renderControls({ method, forecaster }: Recalibration): TemplateResult {
    const { updateSpec, analysis, spec } = this.context;
    const forecasters = toForecasterOptions(this.report.forecasters);
    const by = spec.by?.join(" × ") ?? "";
    const mapBy = spec.pool_groups ? "" : by;
    const selectGrouping = (column: string) =>
      updateSpec(
        column ? { by: column === by ? spec.by : [column], pool_groups: undefined } : { pool_groups: true },
      );
    const groupings: SelectOption[] = [
      ["", "No groups"],
      ...toOptions([...new Set([by, ...analysis.columns])].filter(Boolean)),
    ];
    return html`
      <div class="actions choices">
        ${renderSelect("Map", Object.entries(METHOD_LABELS), method, (value) => updateSpec({ recalibrate: value as Method }))}
        ${forecasters.length > 1 ? renderSelect("Forecaster", forecasters, forecaster, (audited) => updateSpec({ audited })) : nothing}
        ${renderSelect("One audit for each", groupings, mapBy, selectGrouping)}
        ${renderSelect("Outside the band, serve", Object.entries(OUTSIDE_BAND_LABELS), spec.outside_band ?? "map", (value) => updateSpec({ outside_band: value as OutsideBand }))}
      </div>
    `;
  }

  private renderAudit(recalibration: Recalibration, audit: Audit, group?: number): TemplateResult {
    const selectGroup = (name: string) => {
      this.selectedGroup = name;
    };
    const status = audit.verdict ? STATUS_LABELS[audit.verdict] : "No verdict";
    return html`
      <div class="first-screen">
        <div class="finding">
          ${group === undefined ? nothing : html`<p>${renderSelect("In detail", toOptions(recalibration.groups.map(({ name }) => name)), audit.name, selectGroup)}</p>`}
          <h2>${status}: ${audit.reason}</h2>
          <p class="capitalized">${audit.sentence.replace(`${status}: `, "")}</p>
          ${recalibration.remarks.map((remark) => html`<p class="details">${remark}</p>`)}
        </div>
        <div class="picture">${renderChart(this.report, { kind: "maps", group })}</div>
        <div>${this.renderAuditTable("methods", group)}</div>
      </div>
      ${audit.leave_one_out.some(({ delta }) => delta !== null) ? this.renderStability(group) : nothing}
      ${audit.favourites && html`<section>${this.renderAuditTable("favourites", group)}</section>`}
      <section>${this.renderAuditTable("bands", group) ?? html`<p>${audit.bands_sentence}</p>`}</section>
    `;
  }

  private renderAuditTable(part: AuditPart, group?: number): TemplateResult | undefined {
    return renderReportTable(this.report, { kind: "audit", part, group });
  }

  private renderStability(group?: number): TemplateResult {
    return html`
      <section class="held-out">${renderChart(this.report, { kind: "held-out", group })}</section>
      <section>${this.renderPeriodTable({ kind: "audit", part: "held-out", group })}</section>
      <section>${this.renderAuditTable("thresholds", group)}</section>
    `;
  }

  private renderReplay({ groups, remarks }: Replay): TemplateResult {
    return html`
      <section class="replay">
        <h2>The saved map, re-verified</h2>
        ${remarks.map((remark) => html`<p class="small">${remark}</p>`)}
        ${groups.map(
          (group, groupIndex) => html`
            <p>${group.name && html`<strong>${group.name}.</strong>`} ${group.sentence}</p>
            ${group.periods.length > 0 ? this.renderPeriodTable({ kind: "replay", group: groupIndex }, groups.length > 1) : nothing}
          `,
        )}
        ${this.renderMapFiles("loaded")}
        ${renderUnloadButton(this.context)}
      </section>
      <h2>A new map, fitted to this file</h2>
    `;
  }

  private renderMapFiles(source: MapSource): TemplateResult {
    return html`
      <p class="small">
        The rows come back as they were, with the recalibrated probability, the one to serve, and a status.
        A refused or demoted map leaves them blank.
      </p>
      <fc-map-files .source=${source} .context=${this.context}></fc-map-files>
    `;
  }

  private renderPeriodTable(kind: TableKind, initiallyCollapsed?: boolean): TemplateResult {
    const table = formatTable(this.report, kind);
    const collapsed = initiallyCollapsed ?? table.rows.length > MAX_EXPANDED_PERIODS;
    if (!collapsed || this.expandedTitles.includes(table.title))
      return html`<div class="periods">${renderReportTable(this.report, kind)}</div>`;
    const expandTable = () => {
      this.expandedTitles = [...this.expandedTitles, table.title];
    };
    return html`<p><button class="link" @click=${expandTable}>Show the table of ${formatCount(table.rows.length, "period")}</button></p>`;
  }
}
