import { html, nothing, type TemplateResult } from "lit";
import type { Table, TableCell } from "../formats/table.ts";
import type { SortOrder } from "../generated/engine.js";

/** Optional handlers. `onSort` makes column headers buttons, and `onSelect` makes row headers buttons. */
export interface TableControls {
  sortOrder?: SortOrder;
  onSort?(column: number): void;
  onSelect?(rowIndex: number): void;
  /** Whether each column is highlighted. */
  highlightedColumns?: boolean[];
  /** Returns the CSV for a download button. */
  exportCsv?(): BlobPart | Promise<BlobPart | undefined>;
  /** Rendered after the download button. */
  action?: TemplateResult;
}

export function renderTable(
  { title, head, rows, note }: Table,
  { sortOrder, onSort, onSelect, exportCsv, highlightedColumns, action }: TableControls = {},
): TemplateResult {
  const order = sortOrder?.descending ? "descending" : "ascending";
  const getColumnClass = (index: number) => (highlightedColumns?.[index] ? "highlighted" : nothing);
  const renderColumnHeader = (cell: TableCell, index: number) =>
    html`<th scope="col" class=${getColumnClass(index)} aria-sort=${sortOrder?.column === index ? order : nothing}>${renderHeaderContent(cell, "sort", onSort && (() => onSort(index)))}</th>`;
  const renderRowHeader = (cell: TableCell, index: number) =>
    html`<th scope="row">${renderHeaderContent(cell, "link", onSelect && (() => onSelect(index)))}</th>`;
  return html`
    <div class="table" role="group" aria-label=${title} tabindex="0">
      <table>
        <caption><span>${title}</span></caption>
        <thead><tr>${head.map(renderColumnHeader)}</tr></thead>
        <tbody>
          ${rows.map(
            ([first = "", ...rest], index) =>
              html`<tr>${renderRowHeader(first, index)}${rest.map((cell, column) => html`<td class=${getColumnClass(column + 1)}>${renderCell(cell)}</td>`)}</tr>`,
          )}
        </tbody>
      </table>
    </div>
    <p class="small">${note} ${exportCsv && html`<fc-save-table .name=${title} .exportCsv=${exportCsv}></fc-save-table>`} ${action}</p>
  `;
}

function renderHeaderContent(
  cell: TableCell,
  className: string,
  onClick?: () => void,
): TemplateResult | string {
  return onClick
    ? html`<button class=${className} @click=${onClick}>${renderCell(cell)}</button>`
    : renderCell(cell);
}

export function renderCell(cell: TableCell): TemplateResult | string {
  if (typeof cell === "string") return cell;
  return html`<span class=${cell.tone ?? ""}>${cell.text}</span> ${cell.detail && html`<small>${cell.detail}</small>`}`;
}
