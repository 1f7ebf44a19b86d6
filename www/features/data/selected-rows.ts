import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderPager } from "../../components/pager.ts";
import { renderRowsPublishButton } from "../../components/publish-button.ts";
import { renderQueryTable } from "../../components/report-table.ts";
import type { BinQuery, Report, RowPage, RowQuery } from "../../generated/engine.js";
import { formatBinLabel } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";

const PAGE_ROW_COUNT = 10;

/** Renders the rows of the bin that `query` identifies, or `undefined` if `report` has no such bin. */
export function renderBinRows(
  report: Report,
  context: ViewContext,
  query?: BinQuery,
): TemplateResult | undefined {
  if (!query) return undefined;
  const group = query.group === undefined ? undefined : report.groups?.[query.group];
  const scores = (query.group === undefined ? report : group)?.forecasters[query.forecaster ?? 0];
  const category =
    query.category === undefined ? undefined : scores?.categorical?.categories?.[query.category];
  const bin = (query.category === undefined ? scores : category)?.bins[query.bin];
  if (!scores || !bin) return undefined;
  const title = `Rows where ${scores.label} said ${formatBinLabel(bin.from, bin.to)}${category ? ` for ${category.label}` : ""}${group ? `, in ${group.name}` : ""}`;
  return html`<fc-chosen-rows reveal .heading=${title} .query=${{ bin: query }} .context=${context}></fc-chosen-rows>`;
}

/** Paginated table of the rows that match `query`. */
@customElement("fc-chosen-rows")
export class SelectedRows extends LightDomElement {
  @property({ attribute: false }) context!: ViewContext;
  @property({ attribute: false }) query!: RowQuery;
  @property({ attribute: false }) heading = "";
  /** Scrolls into view whenever the query changes. */
  @property({ type: Boolean }) reveal = false;
  @state() private loadedPage?: { page: RowPage; start: number; title: string };
  private requestKey = "";

  override willUpdate(): void {
    const requestKey = JSON.stringify([this.query, this.context.analysis.completedSpec]);
    if (requestKey === this.requestKey) return;
    this.requestKey = requestKey;
    void this.loadPage(0).then(() => this.reveal && this.scrollIntoView({ block: "nearest" }));
  }

  override render(): TemplateResult | undefined {
    if (!this.loadedPage) return undefined;
    const { page, start, title } = this.loadedPage;
    const { analysis } = this.context;
    const action = renderRowsPublishButton(analysis.report, title, {
      ...this.query,
      start,
      count: PAGE_ROW_COUNT,
    });
    return html`
      ${renderQueryTable({ kind: "rows", title, page }, { exportCsv: () => analysis.exportQueryRows(this.query), action })}
      ${renderPager({ itemLabel: "Rows", start, pageSize: PAGE_ROW_COUNT, total: page.total }, (start) => this.loadPage(start))}
    `;
  }

  private async loadPage(start: number): Promise<void> {
    const { requestKey, heading: title } = this;
    // Errors are ignored here: the report request fails with the same error and displays it.
    const page = await this.context.analysis
      .queryRows({ ...this.query, start, count: PAGE_ROW_COUNT })
      .catch(() => undefined);
    if (requestKey === this.requestKey) this.loadedPage = page && { page, start, title };
    await this.updateComplete;
  }
}
