import type { ErrorKind, InputError } from "../generated/engine.js";

/** Creates an error of the same shape as those that the engine throws. */
export const createInputError = (kind: ErrorKind, message: string): InputError => ({
  kind,
  message,
  choices: [],
});
