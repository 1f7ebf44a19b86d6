// The stored form of an embed: its laid-out content, and the inputs needed to recompute it.

import * as v from "valibot";
import type {
  Chart,
  ColorRole,
  RowQuery,
  Scene,
  View as Section,
  SortOrder,
  TableKind,
} from "../generated/engine.js";
import { compressToBase64Url, decompressFromBase64Url } from "./compression.ts";
import { PALETTE } from "./palette.ts";
import type { Table } from "./table.ts";
import {
  CORRUPT_DATA_MESSAGE,
  FORMAT_VERSION,
  LooseSpecSchema,
  limitArray,
  limitNumber,
  limitString,
  parseWithSchema,
  rejectNewerVersion,
  ValidationError,
} from "./validation.ts";

const text = limitString(20_000);
const coordinate = limitNumber(-20_000, 20_000);
const point = v.strictTuple([coordinate, coordinate]);
const points = limitArray(point, 20_000);
const colorRole = v.picklist(Object.keys(PALETTE) as ColorRole[]);
const opacity = limitNumber(0, 1);
const index = limitNumber(0, 2 ** 32);
const size = limitNumber(0, 100);

const SceneSchema: v.GenericSchema<unknown, Scene> = v.object({
  width: limitNumber(100, 2400),
  height: limitNumber(0, 20_000),
  title: text,
  caption: text,
  description: text,
  zoomable: v.boolean(),
  marks: limitArray(
    v.variant("mark", [
      v.object({ mark: v.literal("line"), points, width: size, ink: colorRole, opacity }),
      v.object({ mark: v.literal("area"), points, ink: colorRole, opacity }),
      v.object({ mark: v.literal("dot"), at: point, radius: size, ink: colorRole }),
      v.object({
        mark: v.literal("text"),
        at: point,
        text,
        size,
        ink: colorRole,
        align: v.picklist(["start", "middle", "end"]),
        bold: v.boolean(),
      }),
    ]),
    20_000,
  ),
  hits: limitArray(
    v.object({
      region: v.object({ left: coordinate, top: coordinate, right: coordinate, bottom: coordinate }),
      at: point,
      lines: limitArray(text, 20),
    }),
    5000,
  ),
  series: v.optional(limitArray(v.object({ name: text, marks: limitArray(index, 20_000) }), 1000)),
});

const cell = v.union([
  text,
  v.object({ text, detail: v.optional(text), tone: v.optional(v.picklist(["strong", "faint"])) }),
]);

const TableSchema: v.GenericSchema<unknown, Table> = v.object({
  title: text,
  head: limitArray(cell, 50),
  rows: limitArray(limitArray(cell, 50), 1000),
  note: v.optional(text),
});

/** All content derived from the data. Verify compares every field, and an embed renders no other data. */
const EmbedContentSchema = v.object({
  finding: text,
  /** Whether the default title is the figure's own, with `finding` below it. */
  isFindingSecondary: v.optional(v.boolean()),
  warnings: limitArray(text, 100),
  chart: v.optional(v.object({ narrow: SceneSchema, wide: SceneSchema })),
  tables: limitArray(TableSchema, 24),
});

/** Accepts any object with a `kind`. The engine validates the rest before use. */
const createKindSchema = <T>() =>
  v.custom<T>((value) => typeof (value as { kind?: unknown } | null)?.kind === "string");

/** Selects a chart or a table as the page shows it. Exactly one of `chart`, `table` and `rows` is set. */
const FigureSchema = v.object({
  chart: v.optional(createKindSchema<Chart>()),
  zoom: v.optional(v.boolean()),
  /** For a trace: the `RowQuery.trace` that gives its data, which `chart` then omits. */
  trace: v.optional(index),
  table: v.optional(createKindSchema<TableKind>()),
  /** A table of the file's rows or questions. The engine validates `query`. */
  rows: v.optional(v.object({ title: text, query: v.looseObject({}) as v.GenericSchema<unknown, RowQuery> })),
  order: v.optional(
    v.object({ column: index, descending: v.boolean() }) satisfies v.GenericSchema<unknown, SortOrder>,
  ),
  search: v.optional(limitString(1000)),
  start: v.optional(index),
  count: v.optional(index),
  /** The optional report sections that the figure needs. */
  sections: v.optional(limitArray(limitString(100) as v.GenericSchema<unknown, Section>, 20)),
});

export const MAX_ANNOTATION_LENGTH = 120;

/** The publisher's text inside a chart. */
const AnnotationsSchema = v.object({
  xTitle: v.optional(limitString(MAX_ANNOTATION_LENGTH)),
  yTitle: v.optional(limitString(MAX_ANNOTATION_LENGTH)),
  /** `hit` is an index in `Scene.hits`. */
  notes: v.optional(limitArray(v.object({ hit: index, text: limitString(MAX_ANNOTATION_LENGTH) }), 20)),
});

/** The inputs that, with the data files, determine the content. */
const EmbedInputsSchema = v.object({
  view: limitString(100),
  forecaster: v.optional(text),
  figure: v.optional(FigureSchema),
  annotations: v.optional(AnnotationsSchema),
  spec: LooseSpecSchema,
});

const EmbedSnapshotSchema = v.object({
  version: v.literal(FORMAT_VERSION),
  /** The Forecheck release that created the snapshot. */
  release: v.pipe(v.string(), v.regex(/^\d{1,4}\.\d{1,4}\.\d{1,4}/), v.maxLength(30)),
  files: limitArray(
    v.object({ name: limitString(1000), sha256: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)) }),
    100,
  ),
  recipe: EmbedInputsSchema,
  shown: EmbedContentSchema,
});

export type Figure = v.InferOutput<typeof FigureSchema>;
export type Annotations = v.InferOutput<typeof AnnotationsSchema>;
export type EmbedContent = v.InferOutput<typeof EmbedContentSchema>;
export type EmbedInputs = v.InferOutput<typeof EmbedInputsSchema>;
export type EmbedSnapshot = v.InferOutput<typeof EmbedSnapshotSchema>;

/** Strips fields that are not in the schema, such as the row query of a chart hit. */
export const toStoredContent = (content: EmbedContent): EmbedContent =>
  parseWithSchema(EmbedContentSchema, content);

/** Validates and compresses `snapshot`. Throws a `ValidationError` if `decodeSnapshot` would reject it. */
export async function encodeSnapshot(snapshot: EmbedSnapshot): Promise<string> {
  const encoded = await compressToBase64Url(JSON.stringify(parseWithSchema(EmbedSnapshotSchema, snapshot)));
  await decodeSnapshot(encoded);
  return encoded;
}

export async function decodeSnapshot(encoded: string): Promise<EmbedSnapshot> {
  const json = await new Response(await decompressFromBase64Url(encoded)).json().catch(() => {
    throw new ValidationError(CORRUPT_DATA_MESSAGE);
  });
  rejectNewerVersion(json?.version);
  return parseWithSchema(EmbedSnapshotSchema, json);
}
