// Makes a table of the file's own rows, or of its costliest questions, embeddable.

import type { Table } from "../formats/table.ts";
import {
  formatInteger,
  formatQueryTable,
  type RowPage,
  referencesColumn,
  type Spec,
} from "../generated/engine.js";
import type { EmbedView } from "./views.ts";

/** More would not fit an article's width. */
const MAX_COLUMN_COUNT = 6;

export const createRowView = (title: string, page?: RowPage): EmbedView => ({
  label: title,
  isAvailable: () => true,
  getFinding: () => "",
  buildTables({ spec }) {
    if (!page) return [];
    const { clusters } = page;
    return [
      clusters ? formatQueryTable({ kind: "clusters", title, clusters }) : formatRows(title, page, spec),
    ];
  },
});

/** Keeps the scored columns, and then the leftmost others. Omits line numbers. */
function formatRows(title: string, page: RowPage, spec: Spec): Table {
  const formulas = [spec.forecast, spec.outcome, spec.forecaster, spec.side, spec.question, spec.time].flat();
  const scoredNames = formulas.flatMap((formula) =>
    page.columns.filter((name) => formula && referencesColumn(formula, name)),
  );
  const names = [...new Set([...scoredNames, ...page.columns])].slice(0, MAX_COLUMN_COUNT);
  const selectCells = (cells: string[]) =>
    cells.filter((_, index) => names.includes(page.columns[index] ?? "")).map((text) => ({ text }));
  const columnNote =
    names.length < page.columns.length ? `, and ${names.length} of ${page.columns.length} columns,` : "";
  return {
    title,
    head: selectCells(page.columns),
    rows: page.rows.map(({ cells }) => selectCells(cells)),
    note: `${page.rows.length} of ${formatInteger(page.total)} rows${columnNote} are shown.`,
  };
}
