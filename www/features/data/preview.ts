import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { renderPager } from "../../components/pager.ts";
import { renderRowsPublishButton } from "../../components/publish-button.ts";
import { renderQueryTable } from "../../components/report-table.ts";
import type { RowPage, Spec } from "../../generated/engine.js";
import { referencesColumn } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import { FIELDS } from "../settings/fields.ts";

const PAGE_ROW_COUNT = 12;
const TITLE = "The file, as it was read";

/** Paginated preview of the parsed table, with each column's role. */
@customElement("fc-preview")
export class Preview extends LightDomElement {
  @property({ attribute: false }) context!: ViewContext;
  @state() private page?: RowPage;
  @state() private start = 0;
  private loadedSpec?: Spec;

  override willUpdate(): void {
    const { completedSpec } = this.context.analysis;
    if (completedSpec !== this.loadedSpec) void this.loadPage(0);
    this.loadedSpec = completedSpec;
  }

  override render(): TemplateResult | undefined {
    if (!this.page) return undefined;
    const { columns, total } = this.page;
    const roles = columns.map((column) => describeColumnRoles(column, this.context.spec));
    const { analysis } = this.context;
    const action = renderRowsPublishButton(analysis.report, TITLE, {
      start: this.start,
      count: PAGE_ROW_COUNT,
    });
    return html`
      ${renderQueryTable({ kind: "rows", title: TITLE, page: this.page, roles }, { exportCsv: () => analysis.exportQueryRows({}), action })}
      ${renderPager({ itemLabel: "Rows", start: this.start, pageSize: PAGE_ROW_COUNT, total }, (start) => this.loadPage(start))}
    `;
  }

  private async loadPage(start: number): Promise<void> {
    // Errors are ignored here: the report request fails with the same error and displays it.
    this.page = await this.context.analysis
      .queryRows({ start, count: PAGE_ROW_COUNT })
      .catch(() => undefined);
    this.start = start;
  }
}

function describeColumnRoles(column: string, spec: Spec): string {
  const usesColumn = (key: keyof Spec) =>
    [spec[key] ?? []].flat().some((formula) => referencesColumn(String(formula), column));
  const hasOwnRole = (key: keyof Spec) => usesColumn(key) && !(key === "cluster" && usesColumn("question"));
  return FIELDS.flatMap(({ key, role }) => (role && hasOwnRole(key) ? [role] : [])).join(", ");
}
