import type { Engine } from "../engine/engine.ts";
import { readReport } from "../engine/stored-input.ts";
import { createInputError } from "../formats/input-error.ts";
import type { Spec } from "../generated/engine.js";
import { Analysis } from "./analysis.ts";

/** Analysis of a single file. If the file is a stored report, spec changes are ignored. */
export class StoredAnalysis extends Analysis {
  static acceptsFiles(files: File[]): boolean {
    return files.length === 1;
  }

  private readState: "unread" | "reading" | "read" = "unread";
  /** The latest request made while the file's content was being identified. */
  private deferredSpec?: Spec;

  override requestReport(spec: Spec): void {
    if (this.readState === "unread") void this.readStoredReport();
    if (this.readState !== "read") this.deferredSpec = spec;
    else if (!this.isStored) super.requestReport(spec);
  }

  override cancelWork(): void {
    this.deferredSpec = undefined;
    super.cancelWork();
  }

  override async getLoadedEngine(): Promise<Engine> {
    if (this.isStored) throw createInputError({ code: "not-found" }, "A stored report has no rows.");
    return super.getLoadedEngine();
  }

  private async readStoredReport(): Promise<void> {
    this.readState = "reading";
    this.setProgress({ label: "Reading" });
    try {
      this.report = await readReport(this.files[0] as File);
      this.isStored = this.report !== undefined;
    } catch (error) {
      this.inputError = createInputError(
        { code: "invalid-stored-data" },
        `This stored report cannot be opened. ${(error as Error).message}`,
      );
      this.isStored = true;
    }
    this.readState = "read";
    this.setProgress(undefined);
    if (this.deferredSpec) this.requestReport(this.deferredSpec);
  }
}
