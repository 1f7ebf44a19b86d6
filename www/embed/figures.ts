// Makes any `Chart` or `TableKind` embeddable. A kind that is not named here gets the report's finding.

import { getReportHandle } from "../engine/report-handle.ts";
import type { Figure } from "../formats/embed-snapshot.ts";
import type { Table } from "../formats/table.ts";
import type { Chart, Report, RowPage, TableKind, Trace } from "../generated/engine.js";
import { createRowView } from "./row-view.ts";
import { EMBED_VIEWS, type EmbedView } from "./views.ts";

/** The value of `EmbedInputs.view` that selects `EmbedInputs.figure`. */
export const FIGURE_VIEW_ID = "figure";
/** The default row limit of a published table. */
const MAX_ROW_COUNT = 100;

type Subject = Chart | TableKind;

/** `rowPage` is the result of `queryFigureRows`. */
export function createFigureView(figure: Figure, rowPage?: RowPage): EmbedView {
  if (figure.rows) return createRowView(figure.rows.title, rowPage);
  const trace = rowPage?.trace;
  const subject = (figure.chart ?? figure.table) as Subject;
  const chart =
    figure.chart && (trace ? { kind: "trace" as const, trace: removeLineNumbers(trace) } : figure.chart);
  return {
    label: subject.kind,
    requiredSections: figure.sections,
    isAvailable: () => true,
    getFinding: (report) => findFinding(report, subject),
    listCaveats: (report) => listCaveats(report, subject),
    isFindingSecondary: !["lead-time", "claims"].includes(subject.kind),
    getChart: () => chart,
    buildTables: (report) => (chart ? buildChartTables(report, chart) : formatRows(report, figure)),
  };
}

/** Returns the index of the one forecaster that `figure` shows, if it shows only one. */
export function getFigureForecaster({ chart, table }: Figure): number | undefined {
  const subject = chart ?? table;
  return subject && "forecaster" in subject ? (subject.forecaster ?? undefined) : undefined;
}

/** Returns "" if the figure speaks for itself, and `undefined` if the overall finding applies. */
function findFinding(report: Report, subject: Subject): string | undefined {
  const { recalibration, breakdown } = report;
  switch (subject.kind) {
    case "lead-time":
      return report.lead_times?.ranges[subject.range]?.sentence;
    case "heat-map":
    case "multiples":
    case "cells":
    case "cell-list":
      return breakdown?.misses.sentence;
    case "maps":
    case "held-out":
    case "audit":
      return (recalibration?.groups[subject.group ?? -1] ?? recalibration)?.sentence;
    case "replay":
      return report.replay?.groups[subject.group]?.sentence;
    case "claims":
      return report.claims_summary ?? undefined;
    case "trace":
    case "trend":
    case "groups":
    case "group-comparisons":
    case "histogram":
    case "window":
    case "decisions":
    case "row-counts":
      return "";
    default:
      return undefined;
  }
}

function listCaveats({ lead_times, recalibration, replay }: Report, { kind }: Subject): string[] {
  if (kind === "lead-time") return lead_times?.remark ? [lead_times.remark] : [];
  if (kind === "replay") return replay?.remarks ?? [];
  return ["maps", "held-out", "audit", "decisions"].includes(kind) ? (recalibration?.remarks ?? []) : [];
}

/** Returns the tables that give the figures of `chart`, for readers and for verification. */
function buildChartTables(report: Report, chart: Chart): Table[] {
  const formatKind = (table: TableKind, source = report) => formatRows(source, { table });
  switch (chart.kind) {
    case "heat-map":
    case "multiples":
      return formatKind(
        { kind: "groups", forecaster: chart.forecaster },
        { ...report, groups: report.groups?.slice(...chart.groups) ?? [] },
      );
    case "trend":
      return formatKind({ kind: "groups" });
    case "lead-time":
      return formatKind(chart);
    case "maps":
    case "held-out":
      return formatKind({
        kind: "audit",
        part: chart.kind === "maps" ? "methods" : "held-out",
        group: chart.group,
      });
    default: {
      const view = EMBED_VIEWS[chart.kind === "curve" ? "scores" : chart.kind];
      return view?.buildTables(report, getFigureForecaster({ chart })) ?? [];
    }
  }
}

/** Formats the rows that `figure` selects, with a note if there are others. Empty if there are none. */
function formatRows(
  report: Report,
  { table: kind, order, search, start = 0, count = MAX_ROW_COUNT }: Figure,
): Table[] {
  const page = kind && getReportHandle(report).formatTable(kind, order, start, count, search);
  if (!page) return [];
  const { table, row_count } = page;
  if (table.rows.length === row_count) return [table];
  const rangeNote = `Lines ${start + 1} to ${start + table.rows.length} of ${row_count} are shown.`;
  return [{ ...table, note: [table.note, rangeNote].filter(Boolean).join(" ") }];
}

const removeLineNumbers = (trace: Trace): Trace => ({
  ...trace,
  lines: trace.lines.map((series) => ({
    ...series,
    steps: series.steps.map((step) => ({ ...step, line: 0 })),
  })),
});
