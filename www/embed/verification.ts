import { Engine } from "../engine/engine.ts";
import { clearModuleCache, initMainThreadEngine } from "../engine/modules.ts";
import {
  type EmbedContent,
  type EmbedInputs,
  type EmbedSnapshot,
  toStoredContent,
} from "../formats/embed-snapshot.ts";
import { ValidationError } from "../formats/validation.ts";
import type { Fingerprint, InputError, Report } from "../generated/engine.js";
import { buildEmbedContent, computeEmbedReport, queryFigureRows, RELEASE } from "./content.ts";
import { describeDifferences, haveSameNumbers } from "./content-diff.ts";
import type { Task } from "./task.ts";
import { compareVersion1Figures, type FigureComparison } from "./version-1-figures.ts";

/** Either `report` and `content` are set, or `inputError` is. */
export interface ComputeResult {
  report?: Report;
  content?: EmbedContent;
  inputError?: InputError;
}

export interface HashedFile extends Fingerprint {
  file: File;
}

export type VerificationOutcome =
  | "reproduced"
  /** Different bytes give the same figures. */
  | "resaved"
  /** The scores and counts match, and a later release corrected the intervals or verdicts. */
  | "corrected"
  /** The same bytes give other figures, and another release made the embed. */
  | "other-release"
  | "figures-differ"
  | "different-data";

export interface Verification extends ComputeResult {
  outcome: VerificationOutcome;
  files: Fingerprint[];
  sameFiles: boolean;
  differences: string[];
  release: string;
}

/** Error kinds that say nothing about the data. */
const OWN_FAILURE_CODES = ["internal", "read-failed"];

/** Runs `operation` on a new engine, which is terminated when it ends or `task` aborts. */
async function runWithEngine<T>(task: Task, operation: (engine: Engine) => Promise<T>): Promise<T> {
  // A stalled download would otherwise block every retry.
  task.signal.addEventListener("abort", clearModuleCache);
  await initMainThreadEngine();
  task.signal.throwIfAborted();
  const engine = new Engine();
  task.signal.addEventListener("abort", () => engine.terminate());
  return operation(engine).finally(() => engine.terminate());
}

/** Rejects if Forecheck itself fails. An error in the data is returned as `inputError`. */
export function computeContent(files: File[], inputs: EmbedInputs, task: Task): Promise<ComputeResult> {
  task.reportProgress();
  return runWithEngine(task, async (engine) => {
    try {
      await engine.loadFiles(files, task.reportProgress);
      // Scoring downloads nothing, and can take longer than the timeout.
      task.clearTimeout();
      const report = await computeEmbedReport(engine, inputs);
      return { report, content: buildEmbedContent(report, inputs, await queryFigureRows(engine, inputs)) };
    } catch (error) {
      if (error instanceof Error) throw error;
      const inputError = error as InputError;
      if (OWN_FAILURE_CODES.includes(inputError.kind.code)) throw new ValidationError(inputError.message);
      return { inputError };
    }
  });
}

export function hashFiles(files: File[], task: Task): Promise<HashedFile[]> {
  return runWithEngine(task, async (engine) => {
    task.clearTimeout();
    const fingerprints = await engine.computeFingerprints(files);
    return fingerprints.map((fingerprint, index) => ({ ...fingerprint, file: files[index] as File }));
  });
}

/** `files` are in the order of `snapshot.files`. Rejects if the check could not be made. */
export async function verifySnapshot(
  snapshot: EmbedSnapshot,
  files: HashedFile[],
  task: Task,
): Promise<Verification> {
  const sameFiles =
    String(files.map(({ sha256 }) => sha256)) === String(snapshot.files.map(({ sha256 }) => sha256));
  // The spec can refer to a file by name, and the supplied file may have been renamed.
  const renamedFiles = files.map(
    ({ file, name }, index) => new File([file], snapshot.files[index]?.name ?? name),
  );
  const result = await computeContent(renamedFiles, snapshot.recipe, task);
  const verification = { ...result, files, sameFiles, release: RELEASE };
  if (!result.content || !result.report) {
    if (sameFiles)
      throw new ValidationError(
        `This is the published data, but this release cannot score it. ${result.inputError?.message}`,
      );
    return { ...verification, outcome: "different-data", differences: [] };
  }
  const { valueDifferences, inferenceDifferences } = compareFigures(
    snapshot,
    result.report,
    toStoredContent(result.content),
  );
  if (valueDifferences.length > 0) {
    const sameFilesOutcome = snapshot.release === RELEASE ? "figures-differ" : "other-release";
    return {
      ...verification,
      outcome: sameFiles ? sameFilesOutcome : "different-data",
      differences: valueDifferences,
    };
  }
  const outcome = inferenceDifferences.length > 0 ? "corrected" : sameFiles ? "reproduced" : "resaved";
  return { ...verification, outcome, differences: inferenceDifferences };
}

/** One release is deterministic, so its whole content must match. Between releases, only the figures must. */
function compareFigures(snapshot: EmbedSnapshot, report: Report, content: EmbedContent): FigureComparison {
  if (snapshot.release === "0.1.0") return compareVersion1Figures(snapshot, report);
  const isReworded = snapshot.release !== RELEASE && haveSameNumbers(snapshot.shown, content);
  return {
    valueDifferences: isReworded ? [] : describeDifferences(snapshot.shown, content),
    inferenceDifferences: [],
  };
}
