// The platform-independent part of `analyze`.

import { createInputError } from "../www/formats/input-error.ts";
import type { InputError, Report, Spec } from "../www/generated/engine.js";
import type * as Api from "./index.js";

export interface NamedInput {
  name: string;
  data: Blob | URL;
}

/** Runs one analysis in a new worker. Terminating the worker frees its memory and isolates any wasm trap. */
export type AnalysisRunner = (files: NamedInput[], spec: Spec) => Promise<Report>;

export class RefusalError extends Error implements Api.RefusalError {
  override name = "RefusalError";
  declare kind: InputError["kind"];
  choices: InputError["choices"] = [];

  constructor({ message, ...fields }: InputError) {
    super(message);
    Object.assign(this, fields);
  }
}

export const createRefusalError = (message: string) =>
  new RefusalError(createInputError({ code: "invalid-argument" }, message));

export function createAnalyze(runAnalysis: AnalysisRunner): typeof Api.analyze {
  return async (input, settings) => {
    const files = (isInputList(input) ? [...input] : [input]).map(toNamedInput);
    return runAnalysis(files, normalizeSettings(settings ?? {})).catch((error) => {
      throw Array.isArray(error?.choices) ? new RefusalError(error) : error;
    });
  };
}

function isInputList(input: Api.Input | Iterable<Api.Input>): input is Iterable<Api.Input> {
  return typeof input === "object" && Symbol.iterator in Object(input) && !ArrayBuffer.isView(input);
}

function toNamedInput(input: Api.Input, index: number): NamedInput {
  const fields: { name?: string; data?: Api.Data } = Object(input);
  const data = toBlobOrUrl(fields.data ?? (input as Api.Data));
  const urlFileName = data instanceof URL && decodeURIComponent(data.pathname.replace(/.*\//, ""));
  return { name: fields.name || urlFileName || `file ${index + 1}`, data };
}

function toBlobOrUrl(data: Api.Data): Blob | URL {
  if (data instanceof Blob || data instanceof URL) return data;
  if (typeof data === "string" && /^.*\.[a-z]{2,7}$/i.test(data))
    throw createRefusalError(
      "A string is taken as a file’s text, not as its path. Give the file’s contents.",
    );
  // Unlike `instanceof`, this detects an ArrayBuffer from another realm, such as a frame or a test sandbox.
  const isBuffer = Object.prototype.toString.call(data) === "[object ArrayBuffer]";
  if (typeof data === "string" || isBuffer || ArrayBuffer.isView(data)) return new Blob([data as BlobPart]);
  throw new TypeError("analyze takes a File, a Blob, bytes or text, or a list of those.");
}

function normalizeSettings(settings: Api.Settings): Spec {
  for (const [key, value] of Object.entries(settings)) {
    // JSON serializes a non-finite number as null, which would select the default.
    if (typeof value === "number" && !Number.isFinite(value))
      throw new RefusalError({
        ...createInputError({ code: "invalid-setting" }, `The setting “${key}” cannot be ${value}.`),
        key,
      });
  }
  const views = new Set([settings.views ?? [], "diagnostics" as const].flat());
  return { ...(settings as Spec), views: [...views] };
}
