import { proxy, type Remote, transfer, wrap } from "comlink";
import { createInputError } from "../formats/input-error.ts";
import type {
  Fingerprint,
  InputError,
  MappedRows,
  Report,
  RowPage,
  RowQuery,
  Spec,
} from "../generated/engine.js";
import { getCompiledModule, preloadDecoder } from "./modules.ts";
import type { WorkerApi } from "./worker.ts";
// Inlined as a blob, because a worker started from a URL would escape the page's Content-Security-Policy.
import EngineWorker from "./worker.ts?worker&inline";

/**
 * Client for one worker and one set of files. A call rejects with an `InputError` on invalid input. Any other
 * failure rejects with an `Error` and terminates the worker.
 */
export class Engine {
  terminated = false;
  private readonly worker = new EngineWorker();
  private readonly remote = wrap<WorkerApi>(this.worker);
  private readonly pendingRejections = new Set<(reason: Error) => void>();
  /** Decompresses a large archive while `worker` parses it. */
  private helper?: Worker;
  private readonly started: Promise<void>;

  constructor() {
    this.worker.onerror = this.handleWorkerError;
    this.started = getCompiledModule("engine").then((module) => this.remote.initialize(module));
    this.started.catch((error) => this.terminate(error));
  }

  analyzeSimulatedRows(rowCount: number, specs: Spec[]): Promise<Report | undefined> {
    return this.callWorker((remote) => remote.analyzeSimulatedRows(rowCount, specs));
  }

  /** Parses `files` and returns their sheet names. */
  loadFiles(files: File[], onProgress: (fraction: number) => void = () => {}): Promise<string[]> {
    for (const { name } of files) preloadDecoder(name);
    const startHelper = (port: MessagePort) => this.startHelper(port);
    const host = proxy({ onProgress, getModule: getCompiledModule, startHelper });
    return this.callWorker((remote) => remote.loadFiles(files, host)).finally(() => this.helper?.terminate());
  }

  computeReport(spec: Spec, onProgress: (fraction: number) => void = () => {}): Promise<Report> {
    return this.callWorker((remote) => remote.computeReport(spec, proxy(onProgress)));
  }

  /** Returns every row as CSV, with its recalibrated probability and status. */
  exportCsv(spec: Spec): Promise<Uint8Array<ArrayBuffer>> {
    return this.callWorker((remote) => remote.exportCsv(spec));
  }

  /** Describes the rows that `exportCsv` returns. */
  summarizeMappedRows(spec: Spec): Promise<MappedRows> {
    return this.callWorker((remote) => remote.summarizeMappedRows(spec));
  }

  queryRows(spec: Spec, query: RowQuery): Promise<RowPage> {
    return this.callWorker((remote) => remote.queryRows(spec, query));
  }

  /** Returns every row of `query` as CSV. */
  exportQueryRows(spec: Spec, query: RowQuery): Promise<Uint8Array<ArrayBuffer>> {
    return this.callWorker((remote) => remote.exportQueryRows(spec, query));
  }

  /** Returns each file's SHA-256. Does not require `loadFiles`. */
  computeFingerprints(files: File[]): Promise<Fingerprint[]> {
    return this.callWorker((remote) => Promise.all(files.map((file) => remote.computeFingerprint(file))));
  }

  /** Returns the size of the worker's wasm memory, in bytes. */
  getMemoryBytes(): Promise<number> {
    return this.callWorker((remote) => remote.getMemoryBytes());
  }

  terminate(reason = new Error("The work was stopped.")): void {
    this.terminated = true;
    this.worker.terminate();
    this.helper?.terminate();
    for (const reject of this.pendingRejections) reject(reason);
  }

  private readonly handleWorkerError = (event: ErrorEvent): void =>
    this.terminate(new Error(event.message || "The worker could not start."));

  private async startHelper(port: MessagePort): Promise<void> {
    if (this.terminated) return;
    // Files are read one at a time, so the previous helper has finished.
    this.helper?.terminate();
    this.helper = new EngineWorker();
    this.helper.onerror = this.handleWorkerError;
    await wrap<WorkerApi>(this.helper).serveArchiveReader(transfer(port, [port]));
  }

  private async callWorker<T>(invoke: (remote: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    if (this.terminated) throw new Error("The work was stopped.");
    let rejectCall: (reason: Error) => void = () => {};
    try {
      return await new Promise((resolve, reject) => {
        rejectCall = reject;
        this.pendingRejections.add(rejectCall);
        this.started.then(() => invoke(this.remote)).then(resolve, reject);
      });
    } catch (error) {
      if (error instanceof Error) this.terminate(error);
      throw error;
    } finally {
      this.pendingRejections.delete(rejectCall);
    }
  }
}

/** Converts the rejection reason of an engine call to a user-facing error. */
export function toInputError(error: unknown): InputError {
  if (!(error instanceof Error)) return error as InputError;
  const cause = "That is a fault of its own, or else the file needs more memory than this browser allows.";
  return createInputError(
    { code: "internal" },
    `Forecheck had to stop. ${cause} The browser said: ${error.message}`,
  );
}
