import { type Engine, toInputError } from "../engine/engine.ts";
import { initMainThreadEngine } from "../engine/modules.ts";
import { preloadReportHandle } from "../engine/report-handle.ts";
import type { Fingerprint, InputError, Report, RowPage, RowQuery, Spec } from "../generated/engine.js";
import { takeEngine } from "./idle-work.ts";
import { omitKeys } from "./previous-settings.ts";
import { createRejectedChange, type RejectedChange } from "./rejected-change.ts";

/** The operation in progress. `fraction` is set only while reading or refitting. */
export interface Progress {
  label: string;
  fraction?: number;
}

/** A set of files and their latest result. One request runs at a time, and only the latest is kept. */
export class Analysis {
  /** At most one of `report` and `inputError` is set. Both are replaced when the next request completes. */
  report?: Report;
  inputError?: InputError;
  /** The spec that produced `report` or `inputError`. */
  completedSpec?: Spec;
  /** Set if the latest request failed and `report` is still that of `completedSpec`. */
  rejectedChange?: RejectedChange;
  /** Awaited between loading the files and scoring them, so that it can request another spec. */
  onLoad?: () => Promise<void>;
  progress?: Progress;
  /** Unlike `progress`, it does not make the report stale. */
  exportProgress?: Progress;
  sheets: string[] = [];
  columns: string[] = [];
  /** Whether `report` was loaded from JSON, in which case there are no rows. */
  isStored = false;

  private engine?: Engine;
  private cachedFingerprints?: Fingerprint[];
  private requestedSpec: Spec = {};

  constructor(
    readonly files: File[],
    private readonly onChange: () => void,
  ) {}

  requestReport(spec: Spec): void {
    this.requestedSpec = spec;
    if (isSameSpec(spec, this.completedSpec)) this.rejectedChange = undefined;
    if (!this.progress && !this.isUpToDate()) void this.computeReport();
  }

  /** Terminates the worker. The next request reloads the files. */
  cancelWork(): void {
    this.engine?.terminate();
    this.engine = this.progress = this.exportProgress = undefined;
  }

  async queryRows(query: RowQuery): Promise<RowPage> {
    return (await this.getLoadedEngine()).queryRows(this.getQuerySpec(), query);
  }

  /** Returns every row of `query` as CSV. */
  exportQueryRows(query: RowQuery): Promise<BlobPart | undefined> {
    return this.runExport((engine) => engine.exportQueryRows(this.getQuerySpec(), query));
  }

  /** Shows progress while `createContent` runs. Returns `undefined` if it is cancelled. */
  async runExport(createContent: (engine: Engine) => Promise<BlobPart>): Promise<BlobPart | undefined> {
    this.exportProgress = { label: "Saving" };
    this.onChange();
    try {
      return await createContent(await this.getLoadedEngine());
    } catch (error) {
      if (this.exportProgress) throw error;
      return undefined;
    } finally {
      this.exportProgress = undefined;
      this.onChange();
    }
  }

  /** Returns the columns of the table that `spec` selects from the loaded files, if there is one. */
  async listColumns(spec: Spec): Promise<string[] | undefined> {
    return (await this.engine?.queryRows(spec, {}).catch(() => undefined))?.columns;
  }

  /** Whether the files have forecasts, but no outcome for any of them. */
  lacksOutcomes(): boolean {
    const { kind, key, choices } = this.inputError ?? {};
    return (
      key === "outcome" && !choices?.length && ["prompt", "all-rows-excluded"].includes(kind?.code ?? "")
    );
  }

  /** Computed lazily, so that hashing does not delay the report. */
  async getFingerprints(): Promise<Fingerprint[]> {
    this.cachedFingerprints ??= await (await this.getLoadedEngine()).computeFingerprints(this.files);
    return this.cachedFingerprints;
  }

  /** Returns an engine with `files` loaded, starting one if necessary. */
  async getLoadedEngine(): Promise<Engine> {
    if (this.engine && !this.engine.terminated) return this.engine;
    const engine = takeEngine();
    this.engine = engine;
    try {
      this.sheets = await engine.loadFiles(this.files, (fraction) => {
        if (this.progress?.fraction !== undefined) this.setProgress({ ...this.progress, fraction });
      });
      return engine;
    } catch (error) {
      engine.terminate();
      throw error;
    }
  }

  private getQuerySpec(): Spec {
    return withResolvedTable(this.completedSpec ?? this.requestedSpec, this.report ?? this.inputError);
  }

  private isUpToDate(): boolean {
    return isSameSpec(this.requestedSpec, this.rejectedChange?.spec ?? this.completedSpec);
  }

  private async computeReport(): Promise<void> {
    this.setProgress({ label: "Reading", fraction: 0 });
    const loading = this.getLoadedEngine();
    const requestEngine = this.engine;
    let spec = this.requestedSpec;
    let [report, inputError]: [Report?, InputError?] = [];
    try {
      const [engine] = await Promise.all([loading, initMainThreadEngine()]);
      if (this.engine === requestEngine) await this.onLoad?.();
      if (this.engine !== requestEngine) return;
      this.setProgress({ label: "Scoring" });
      spec = this.requestedSpec;
      report = await engine.computeReport(spec, (fraction) => this.handleRefitProgress(engine, fraction));
      await preloadReportHandle(report);
    } catch (error) {
      inputError = toInputError(error);
    }
    const rejectedChange =
      inputError &&
      this.report &&
      createRejectedChange(spec, inputError, this.completedSpec ?? {}, this.rejectedChange);
    const result = rejectedChange
      ? await this.computeFallback(rejectedChange)
      : {
          report,
          inputError,
          completedSpec: spec,
          columns: (await this.listColumns(withResolvedTable(spec, report ?? inputError))) ?? [],
        };
    if (this.engine !== requestEngine) return;
    if (!isSameSpec(spec, this.requestedSpec)) return this.computeReport();
    Object.assign(this, result, { rejectedChange });
    this.setProgress(undefined);
  }

  /** Recomputes the previous report if the view needs other sections, so that every tab still works. */
  private async computeFallback({ spec: { views }, key }: RejectedChange): Promise<Partial<Analysis>> {
    const completedSpec = { ...omitKeys(this.completedSpec ?? {}, ["views"]), ...(views && { views }) };
    if (!key || isSameSpec(completedSpec, this.completedSpec)) return {};
    const report = await this.engine?.computeReport(completedSpec).catch(() => undefined);
    return report ? { report, completedSpec } : {};
  }

  /** Progress uses a separate message channel, so it can arrive after the result. */
  private handleRefitProgress(engine: Engine, fraction: number): void {
    if (this.progress && this.engine === engine) this.setProgress({ label: "Refitting", fraction });
  }

  protected setProgress(progress: Progress | undefined): void {
    this.progress = progress;
    this.onChange();
  }
}

/** Copies the inferred `sheet` and `join` from `result`, so that row queries use the scored table. */
function withResolvedTable(spec: Spec, result?: Report | InputError): Spec {
  return { ...spec, sheet: result?.spec?.sheet ?? spec.sheet, join: result?.spec?.join ?? spec.join };
}

function isSameSpec(first: Spec, second?: Spec): boolean {
  return first === second || JSON.stringify(first) === JSON.stringify(second);
}
