// Schemas and helpers that validate stored input, which is untrusted.

import * as v from "valibot";

/** Format version of URL fragments and embed snapshots. Every earlier version must remain readable. */
export const FORMAT_VERSION = 1;

/** Invalid input. `message` is shown to the reader. */
export class ValidationError extends Error {}

export const CORRUPT_DATA_MESSAGE = "It is damaged or incomplete: check that all of it was copied.";

export function parseWithSchema<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ValidationError(
    `Its “${v.getDotPath(issue) ?? "content"}” is not valid. ${issue.message.slice(0, 200)}.`,
  );
}

export function rejectNewerVersion(version: unknown): void {
  if (typeof version !== "object" && Number(version) > FORMAT_VERSION)
    throw new ValidationError("It was made by a newer version of Forecheck than this one.");
}

export const limitString = (maxLength: number) => v.pipe(v.string(), v.maxLength(maxLength));

export const limitArray = <T>(item: v.GenericSchema<unknown, T>, maxLength: number) =>
  v.pipe(v.array(item), v.maxLength(maxLength));

export const limitNumber = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max));

/** Whether `url` is HTTP(S) and has no credentials, which an embed or a link would publish. */
export function isDataUrl(url: string): boolean {
  try {
    const { protocol, username, password } = new URL(url);
    return ["http:", "https:"].includes(protocol) && !username && !password;
  } catch {
    return false;
  }
}

export const DATA_URL_RULE = "It must start with https:// or http://, and hold no password";

export const DataUrlSchema = v.pipe(limitString(4000), v.check(isDataUrl, DATA_URL_RULE));

/** Accepts any keys. The engine validates them before use. */
export const LooseSpecSchema = v.record(limitString(100), v.unknown());
