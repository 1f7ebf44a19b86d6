import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderChart } from "../../components/chart.ts";
import { deferRender } from "../../components/defer-render.ts";
import {
  renderForecasterSelect,
  renderSelect,
  resolveForecaster,
  type SelectOption,
} from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderPagedTable } from "../../components/paged-table.ts";
import { renderPager } from "../../components/pager.ts";
import { getReportHandle } from "../../engine/report-handle.ts";
import type {
  BinQuery,
  Breakdown,
  Chart,
  Metric,
  Report,
  Spec,
  TooltipRegion,
} from "../../generated/engine.js";
import { formatCount } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import { renderBinRows } from "../data/selected-rows.ts";
import { renderEditableNames } from "../report/label-editor.ts";
import { renderGroupPicker } from "./group-picker.ts";

const INITIAL_FLAGGED_CELL_COUNT = 5;
const GROUPS_PER_CHART = { "heat-map": 60, multiples: 12 };

const MAX_RENAMED_LEVEL_COUNT = 24;

/** Returns the `by` formulas and, unless there are too many, their values. */
function listGroupNames({ spec, groups = [] }: Report): string[] {
  const levels = new Set(groups.flatMap((group) => group.levels.map(({ name }) => name)));
  return [...(spec.by ?? []), ...(levels.size > MAX_RENAMED_LEVEL_COUNT ? [] : levels)];
}

/** Breakdown view: the flagged cells, then charts and tables by group. */
@customElement("fc-breakdown")
export class BreakdownView extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) context!: ViewContext;
  @state() private forecaster = 0;
  @state() private metric: Metric = "brier";
  @state() private pageStarts = { "heat-map": 0, multiples: 0 };
  @state() private selectedCell?: BinQuery;
  @state() private showAllFlagged = false;

  override willUpdate(changes: Map<string, unknown>): void {
    if (!changes.has("report")) return;
    [this.selectedCell, this.pageStarts] = [undefined, { "heat-map": 0, multiples: 0 }];
    this.forecaster = resolveForecaster(this.report, this.hasUpdated ? this.forecaster : undefined);
  }

  override render(): TemplateResult {
    const { breakdown } = this.report;
    const emptyState = html`<p>An overall score can hide where a forecaster fails. Choose a column to score each group of rows on its own.</p>`;
    return html`<section>${this.context.analysis.isStored ? nothing : renderGroupPicker(this.context)}</section> ${breakdown ? this.renderResults(breakdown) : emptyState}`;
  }

  private renderResults(breakdown: Breakdown): TemplateResult {
    const { report, forecaster } = this;
    const hasBins = report.spec.scale !== "score";
    const hasTrend = breakdown.orders.some((order) => order !== "names") && (report.groups?.length ?? 0) > 1;
    const hasComparisons = report.groups?.some(({ comparisons }) => comparisons.length > 0);
    const selectCell = (cell?: BinQuery) => {
      this.selectedCell = cell ?? this.selectedCell;
    };
    return html`
      <div @pick=${({ detail }: CustomEvent<TooltipRegion>) => selectCell(detail.bin)}>
        <section class="misses">${this.renderFlaggedCells(breakdown, selectCell)}</section>
        ${renderForecasterSelect(report, forecaster, (index) => {
          this.forecaster = index;
        })}
        <div class="pair">
          ${hasTrend ? html`<section>${this.renderTrend(hasBins)}</section>` : nothing}
          ${hasBins ? html`<section>${this.renderPagedChart("heat-map")} ${this.renderCellEce()}</section>` : nothing}
        </div>
        ${renderEditableNames(report, listGroupNames(report), this.context)}
        <section aria-live="polite">${renderBinRows(report, this.context, this.selectedCell)}</section>
        <section>${deferRender(() => renderPagedTable(report, { kind: "groups" }))}</section>
        ${hasComparisons ? html`<section>${deferRender(() => renderPagedTable(report, { kind: "group-comparisons" }))}</section>` : nothing}
        ${hasBins ? html`<section>${this.renderPagedChart("multiples")}</section>` : nothing}
        ${hasBins ? html`<section>${deferRender(() => renderPagedTable(report, { kind: "cell-list", forecaster }, { onSelectBin: selectCell }))}</section>` : nothing}
      </div>
    `;
  }

  private renderFlaggedCells(
    { misses, ungrouped }: Breakdown,
    selectCell: (cell: BinQuery) => void,
  ): TemplateResult {
    const listed = misses.largest.slice(0, this.showAllFlagged ? undefined : INITIAL_FLAGGED_CELL_COUNT);
    const showAll = () => {
      this.showAllFlagged = true;
    };
    return html`
      <h2>Largest misses</h2>
      <p>${misses.sentence}</p>
      <ol ?hidden=${listed.length === 0}>
        ${listed.map(({ sentence, cell }) => html`<li>${sentence} <button class="link" ?hidden=${this.context.analysis.isStored} @click=${() => selectCell(cell)}>See the rows</button></li>`)}
      </ol>
      ${listed.length < misses.largest.length ? html`<button @click=${showAll}>Show the largest ${misses.largest.length}</button>` : nothing}
      ${ungrouped > 0 ? html`<p class="small">Left out of this breakdown: ${formatCount(ungrouped, "row")} with no value to group by.</p>` : nothing}
    `;
  }

  private renderTrend(hasBins: boolean): TemplateResult {
    const { report, forecaster } = this;
    const metric = hasBins ? this.metric : "auroc";
    const metrics = getReportHandle(report).listTrendMetrics();
    const options = metrics.map(({ metric, label }): SelectOption => [metric, label]);
    const metricSelect = renderSelect("Score", options, metric, (metric) => {
      this.metric = metric as Metric;
      const isSecondary = metrics.some((option) => option.metric === metric && option.is_secondary);
      const views = isSecondary ? (["diagnostics"] satisfies Spec["views"]) : undefined;
      if (String(views) !== String(this.context.userSpec.views)) this.context.updateSpec({ views });
    });
    return html`${deferRender(() => renderChart(report, { kind: "trend", measure: metric, forecaster }))} <div class="actions">${hasBins ? metricSelect : nothing}</div>`;
  }

  private renderPagedChart(kind: keyof typeof GROUPS_PER_CHART): TemplateResult {
    const { report, forecaster } = this;
    const [start, pageSize] = [this.pageStarts[kind], GROUPS_PER_CHART[kind]];
    const chart: Chart = { kind, forecaster, groups: [start, start + pageSize] };
    return html`
      ${deferRender(() => renderChart(report, chart))}
      ${renderPager({ itemLabel: "Groups", start, pageSize, total: report.groups?.length ?? 0 }, (start) => {
        this.pageStarts = { ...this.pageStarts, [kind]: start };
      })}
    `;
  }

  private renderCellEce(): TemplateResult {
    return html`<p class="small">${getReportHandle(this.report).describeCellEce(this.forecaster)} Select a square to list its rows.</p>`;
  }
}
