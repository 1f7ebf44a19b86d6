// Builds the one figure that every output of the Publish view shows.

import {
  buildEmbedContent,
  buildPublishedScene,
  computeEmbedReport,
  getEmbedView,
  queryFigureRows,
  RELEASE,
  WIDE_WIDTH,
} from "../../embed/content.ts";
import { buildCardText } from "../../formats/card-text.ts";
import type { EmbedOptions } from "../../formats/embed-options.ts";
import { type EmbedContent, type EmbedInputs, encodeSnapshot } from "../../formats/embed-snapshot.ts";
import { createInputError } from "../../formats/input-error.ts";
import { parseColor, resolveStyle } from "../../formats/palette.ts";
import { omitGroups } from "../../formats/report.ts";
import { FORMAT_VERSION } from "../../formats/validation.ts";
import {
  type Fingerprint,
  type FormattedTable,
  type Report,
  type RowPage,
  SceneHandle,
  type Theme,
} from "../../generated/engine.js";
import type { Analysis } from "../../state/analysis.ts";

export type Selection = Pick<EmbedInputs, "view" | "forecaster" | "figure">;

/** The data behind a selection. `inputs.spec` has a grouping only if the figure shows it. */
export interface FigureSource {
  report: Report;
  inputs: EmbedInputs;
  rowPage?: RowPage;
  files: Fingerprint[];
  showsGroups: boolean;
  /** The chart's own x and y axis titles. */
  axisTitles: string[];
}

export interface Publication extends FigureSource {
  content: EmbedContent;
  /** The encoded `EmbedSnapshot`. */
  stored: string;
}

/** `current` is the report on screen, which is reused if it has the sections that `selection` needs. */
export async function loadFigureSource(
  analysis: Analysis,
  current: Report,
  selection: Selection,
): Promise<FigureSource> {
  const engine = await analysis.getLoadedEngine();
  const sections = getEmbedView(selection).requiredSections ?? [];
  // A saved map names each of its groups, and only the audit shows it.
  const map = sections.includes("recalibration") ? current.spec.map : undefined;
  let inputs: EmbedInputs = { ...selection, spec: { ...current.spec, views: undefined, map } };
  const isReusable = String(current.spec.views ?? []) === String(sections) && map === current.spec.map;
  let report = isReusable ? current : await computeEmbedReport(engine, inputs);
  const rowPage = await queryFigureRows(engine, inputs);

  const serializeFigure = (source: Report) => {
    const { chart, tables } = buildEmbedContent(source, inputs, rowPage);
    return JSON.stringify([chart, tables]);
  };
  const ungrouped = omitGroups(report);
  const showsGroups =
    ungrouped !== report &&
    (selection.figure?.rows?.query.bin?.group !== undefined ||
      !getEmbedView(inputs).isAvailable(ungrouped) ||
      serializeFigure(ungrouped) !== serializeFigure(report));
  if (ungrouped !== report && !showsGroups) {
    inputs = { ...inputs, spec: { ...inputs.spec, by: undefined } };
    report = await computeEmbedReport(engine, inputs);
  }
  const scene = buildPublishedScene(report, inputs, rowPage);
  const axisTitles = scene?.listAxisTitles() ?? [];
  scene?.free();
  return { report, inputs, rowPage, showsGroups, axisTitles, files: await analysis.getFingerprints() };
}

export async function buildPublication(
  source: FigureSource,
  annotations: EmbedInputs["annotations"],
): Promise<Publication> {
  const inputs = { ...source.inputs, annotations };
  const content = buildEmbedContent(source.report, inputs, source.rowPage);
  if (!content.chart?.wide.marks.length && !content.tables[0]?.rows.length)
    throw createInputError({ code: "not-found" }, `There is nothing to show. ${content.finding}`);
  const stored = await encodeSnapshot({
    version: FORMAT_VERSION,
    release: RELEASE,
    files: source.files,
    recipe: inputs,
    shown: content,
  });
  return { ...source, inputs, content, stored };
}

/** Lays out what the embed shows on a desktop as one scene, which the caller frees. `auto` is light. */
export function buildImage(
  { report, inputs, rowPage, content }: Publication,
  options: EmbedOptions,
): [SceneHandle, Theme] {
  const [scene, table] = [content.chart?.wide, content.tables[0]];
  const handle =
    buildPublishedScene(report, inputs, rowPage) ??
    SceneHandle.fromTable(table as FormattedTable, WIDE_WIDTH);
  const { title, subtitles, caveats, credits } = buildCardText(content, options);
  const footnotes = [
    (scene ? scene.caption : table?.note) ?? "",
    ...caveats,
    ...credits,
    "Made with Forecheck",
  ];
  const { dark, seriesColors, background, fonts } = resolveStyle(options, false);
  handle.highlightSeries(options.highlight ?? "");
  handle.addFrame(
    title,
    options.alt ?? scene?.description ?? table?.title ?? "",
    subtitles,
    footnotes.filter(Boolean),
  );
  handle.setStyle(
    Uint32Array.from(seriesColors, parseColor),
    background ? parseColor(background) : undefined,
    fonts,
  );
  return [handle, dark ? "dark" : "light"];
}
