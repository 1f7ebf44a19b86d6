import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderChart } from "../../components/chart.ts";
import { renderRowsPublishButton } from "../../components/publish-button.ts";
import { renderQueryTable } from "../../components/report-table.ts";
import type { ClusterSearchResult, ClusterSummary, Report, Trace } from "../../generated/engine.js";
import "./selected-rows.ts";
import { createSubmitHandler, renderForecasterSelect, resolveForecaster } from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import type { ViewContext } from "../../state/context.ts";

/** Lists and searches the clusters with the highest loss, and plots the selected cluster's forecasts. */
@customElement("fc-traces")
export class Traces extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) context!: ViewContext;
  @state() private forecaster = 0;
  @state() private search = "";
  @state() private clusters?: ClusterSearchResult;
  @state() private selected?: { id: number; trace: Trace };

  override willUpdate(changes: Map<string, unknown>): void {
    this.forecaster = resolveForecaster(this.report, this.hasUpdated ? this.forecaster : undefined);
    if (changes.has("report")) this.clusters = this.selected = undefined;
    if (["report", "forecaster", "search"].some((key) => changes.has(key))) void this.searchClusters();
  }

  override render(): TemplateResult {
    const { report, clusters, selected } = this;
    const handleSearch = createSubmitHandler((form) => {
      this.search = String(form.get("search"));
    });
    return html`
      <h2>One question at a time</h2>
      <form class="actions" role="search" @submit=${handleSearch}>
        <label class="inline">Find <input name="search" type="search" placeholder="A team, date or id" /></label>
        <button>Search</button>
      </form>
      ${renderForecasterSelect(report, this.forecaster, (index) => {
        this.forecaster = index;
      })}
      <div class="pair">
        <section>${selected && renderChart(report, { kind: "trace", trace: selected.trace }, selected.id)}</section>
        <section>${clusters && this.renderClusterTable(clusters)}</section>
      </div>
      ${selected && html`<fc-chosen-rows .heading=${`Rows of ${selected.trace.name}`} .query=${{ trace: selected.id }} .context=${this.context}></fc-chosen-rows>`}
    `;
  }

  private renderClusterTable(clusters: ClusterSearchResult): TemplateResult {
    const { matching, listed } = clusters;
    if (matching === 0)
      return html`<p role="status">No question has all of those words in its name or its first row.</p>`;
    const title = `Costliest for ${this.report.forecasters[this.forecaster]?.label}`;
    return renderQueryTable(
      { kind: "clusters", title, clusters, selected_id: this.selected?.id },
      {
        action: renderRowsPublishButton(this.report, title, {
          clusters: { forecaster: this.forecaster, search: this.search },
        }),
        onSelect: (index) =>
          this.loadTrace(listed[index]).then(() =>
            this.querySelector("fc-chart")?.scrollIntoView({ block: "nearest" }),
          ),
      },
    );
  }

  // Query errors are ignored: the report request fails with the same error and displays it.
  private async searchClusters(): Promise<void> {
    const query = { forecaster: this.forecaster, search: this.search };
    this.clusters = (
      await this.context.analysis.queryRows({ clusters: query }).catch(() => undefined)
    )?.clusters;
    await this.loadTrace(this.clusters?.listed[0]);
  }

  private async loadTrace(cluster?: ClusterSummary): Promise<void> {
    const page =
      cluster && (await this.context.analysis.queryRows({ trace: cluster.id }).catch(() => undefined));
    this.selected = cluster && page?.trace && { id: cluster.id, trace: page.trace };
  }
}
