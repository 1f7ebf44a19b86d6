import type { ErrorKind, InputError, Report, Span, Spec, SuggestedFix } from "./types.js";

export type * from "./types.js";

/**
 * A CSV, workbook or archive. A string is the file's text, never its path.
 * In Node, a `file:` URL is read from the disk a slice at a time.
 */
export type Data = string | ArrayBuffer | ArrayBufferView | Blob | URL;

/** A name is needed only for the file that `spec.join` names. A `File` and a URL have their own. */
export type Input = Data | { name: string; data: Data };

/** A `Spec` whose array fields also accept a single item, as in `{ forecast: "p" }`. */
export type Settings = { [Key in keyof Spec]?: Spec[Key] | ItemOf<Spec[Key]> };
type ItemOf<List> = List extends (infer Item)[] ? Item : never;

/**
 * Returns the report that `forecheck FILE… --json` prints. Several files are stacked, or joined with
 * `spec.join`. Rejects with a `RefusalError` if `input` or `spec` is invalid.
 */
export function analyze(input: Input | Iterable<Input>, spec?: Settings): Promise<Report>;

/** Invalid or ambiguous input. */
export class RefusalError extends Error implements InputError {
  constructor(error: InputError);
  /** The machine-readable cause. Match on `kind.code`, because `message` may be reworded. */
  kind: ErrorKind;
  /** The spec key that is invalid, or that resolves the ambiguity. */
  key?: string;
  /** The invalid range in that key's formula. */
  span?: Span;
  /** Suggested fixes. Each has a `spec` to merge into the caller's. */
  choices: SuggestedFix[];
  /** The settings inferred before the error. */
  spec?: Spec;
}
