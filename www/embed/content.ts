// Builds embed content from a report and `EmbedInputs`. Shared by publishing and Verify.

import { version } from "../../package.json";
import type { Engine } from "../engine/engine.ts";
import { getReportHandle } from "../engine/report-handle.ts";
import type { EmbedContent, EmbedInputs } from "../formats/embed-snapshot.ts";
import { createInputError } from "../formats/input-error.ts";
import type { Report, RowPage, SceneHandle } from "../generated/engine.js";
import { createFigureView, FIGURE_VIEW_ID, getFigureForecaster } from "./figures.ts";
import { EMBED_VIEWS, type EmbedView } from "./views.ts";

export const RELEASE: string = version;

/** Layout widths of the two scenes, in px: a small phone and an article column. */
export const [NARROW_WIDTH, WIDE_WIDTH] = [294, 600];

export async function computeEmbedReport(engine: Engine, inputs: EmbedInputs): Promise<Report> {
  const spec = { ...inputs.spec, views: getEmbedView(inputs).requiredSections ?? [] };
  const report = await engine.computeReport(spec);
  const isRequested = ({ name }: { name: string }) => name === inputs.forecaster;
  // A large field's report scores only its leaders in full.
  const needsFocus =
    !report.forecasters.some(isRequested) &&
    [...report.ranking, ...(report.unranked ?? [])].some(isRequested);
  return needsFocus ? engine.computeReport({ ...spec, focus: [inputs.forecaster as string] }) : report;
}

/** Returns the rows behind a trace or a table of rows, which no report holds. Other figures need none. */
export async function queryFigureRows(
  engine: Engine,
  { spec, figure }: EmbedInputs,
): Promise<RowPage | undefined> {
  const query = figure?.trace === undefined ? figure?.rows?.query : { trace: figure.trace };
  return query && engine.queryRows(spec, query);
}

export function buildEmbedContent(report: Report, inputs: EmbedInputs, rowPage?: RowPage): EmbedContent {
  const view = getEmbedView(inputs, rowPage);
  if (!view.isAvailable(report))
    throw createInputError({ code: "not-found" }, `This data and these settings give no “${view.label}”.`);
  const forecaster = selectForecaster(report, inputs);
  const ownFinding = view.getFinding?.(report);
  const forecasterFinding =
    forecaster !== undefined && report.forecasters.length > 1
      ? getReportHandle(report).describeForecaster(forecaster)
      : undefined;
  const [narrow, wide] = [NARROW_WIDTH, WIDE_WIDTH].map((width) => {
    const handle = buildPublishedScene(report, inputs, rowPage, width);
    const scene = handle?.getScene();
    handle?.free();
    return scene;
  });
  const warnings = report.notes
    .filter(({ severity }) => severity === "warning")
    .map(({ message }) => message);
  return {
    finding: ownFinding ?? forecasterFinding ?? report.finding.headline,
    isFindingSecondary: (ownFinding !== undefined && view.isFindingSecondary) || undefined,
    warnings: [...warnings, ...(view.listCaveats?.(report) ?? [])],
    chart: narrow && wide && { narrow, wide },
    tables: view.buildTables(report, forecaster),
  };
}

/** Lays out the chart with its annotations, or returns `undefined` for a table. The caller frees the handle. */
export function buildPublishedScene(
  report: Report,
  inputs: EmbedInputs,
  rowPage?: RowPage,
  width = WIDE_WIDTH,
): SceneHandle | undefined {
  const chart = getEmbedView(inputs, rowPage).getChart?.(report, selectForecaster(report, inputs));
  if (!chart) return undefined;
  const { xTitle = "", yTitle = "", notes = [] } = inputs.annotations ?? {};
  const handle = getReportHandle(report).buildScene(chart, { width, zoom: inputs.figure?.zoom ?? true });
  handle.prepareForPublishing(xTitle, yTitle);
  for (const { hit, text } of notes) handle.addNote(hit, text);
  return handle;
}

/** Returns the index of the one forecaster that is shown, if only one is. */
function selectForecaster(report: Report, inputs: EmbedInputs): number | undefined {
  if (inputs.figure) return getFigureForecaster(inputs.figure);
  const { singleForecaster } = getEmbedView(inputs);
  return (
    singleForecaster &&
    (findForecasterIndex(report, inputs.forecaster) ?? (singleForecaster === "must" ? 0 : undefined))
  );
}

export function getEmbedView(
  { view, figure }: Pick<EmbedInputs, "view" | "figure">,
  rowPage?: RowPage,
): EmbedView {
  if (view === FIGURE_VIEW_ID && (figure?.chart || figure?.table || figure?.rows))
    return createFigureView(figure, rowPage);
  if (Object.hasOwn(EMBED_VIEWS, view)) return EMBED_VIEWS[view] as EmbedView;
  throw createInputError(
    { code: "invalid-argument" },
    `There is no view “${view}”. The views are ${Object.keys(EMBED_VIEWS).join(", ")}.`,
  );
}

function findForecasterIndex({ forecasters }: Report, requestedName?: string): number | undefined {
  if (requestedName === undefined) return undefined;
  const index = forecasters.findIndex(({ name }) => name === requestedName);
  if (index < 0)
    throw createInputError(
      { code: "unknown-forecaster", forecaster: requestedName },
      `The data has no forecaster “${requestedName}”.`,
    );
  return index;
}
