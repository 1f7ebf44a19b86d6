// Worker entry point: holds the dataset and runs the analysis. `Engine` is its main-thread client.

import { expose, transfer, wrap } from "comlink";
import init, { Dataset, type RowQuery, type Spec } from "../generated/engine.js";
import { ArchiveReader } from "./archive-reader.ts";
import { type ArchiveApi, type LoaderHost, loadFiles, loadSpecModules, toReadError } from "./file-loader.ts";
import { computeFingerprint } from "./hashing.ts";
import { analyzeSimulatedRows } from "./warm-up.ts";

let dataset: Dataset;
let memory: WebAssembly.Memory;
/** Set once files are loaded. */
let loaderHost: LoaderHost | undefined;

/** The callbacks of `Engine.loadFiles`. */
interface EngineHost extends Pick<LoaderHost, "onProgress" | "getModule"> {
  /** Starts another worker, and resolves once it serves an archive reader on `port`. */
  startHelper(port: MessagePort): Promise<void>;
}

class TransferringReader extends ArchiveReader {
  override async readChunk(): Promise<Uint8Array> {
    const chunk = await super.readChunk();
    return transfer(chunk, [chunk.buffer]);
  }
}

function createLoaderHost(host: EngineHost): LoaderHost {
  return {
    onProgress: (fraction) => host.onProgress(fraction),
    getModule: (name) => host.getModule(name),
    async startArchiveHelper() {
      const { port1, port2 } = new MessageChannel();
      await host.startHelper(transfer(port2, [port2]));
      return wrap<ArchiveApi>(port1);
    },
  };
}

const workerApi = {
  async initialize(module: WebAssembly.Module): Promise<void> {
    ({ memory } = await init({ module_or_path: module }));
    dataset = new Dataset();
  },

  analyzeSimulatedRows,

  serveArchiveReader: (port: MessagePort) => expose(new TransferringReader(), port),

  /** Parses `files` and returns their sheet names. */
  async loadFiles(files: File[], host: EngineHost): Promise<string[]> {
    loaderHost = createLoaderHost(host);
    await loadFiles(dataset, files, loaderHost);
    return dataset.listSheetOptions();
  },

  computeFingerprint: (file: File) =>
    computeFingerprint(file).catch((error) => Promise.reject(toReadError(file, error))),
  async computeReport(spec: Spec, onProgress: (fraction: number) => void) {
    if (loaderHost) await loadSpecModules(dataset, spec, loaderHost);
    return dataset.computeReport(JSON.stringify(spec), (fraction) => void onProgress(fraction));
  },
  async exportCsv(spec: Spec): Promise<Uint8Array<ArrayBuffer>> {
    if (loaderHost) await loadSpecModules(dataset, spec, loaderHost);
    const csv = dataset.exportRows(JSON.stringify(spec)) as Uint8Array<ArrayBuffer>;
    return transfer(csv, [csv.buffer]);
  },
  summarizeMappedRows: (spec: Spec) => dataset.summarizeMappedRows(JSON.stringify(spec)),
  exportQueryRows(spec: Spec, query: RowQuery): Uint8Array<ArrayBuffer> {
    const csv = dataset.exportQueryRows(JSON.stringify(spec), query) as Uint8Array<ArrayBuffer>;
    return transfer(csv, [csv.buffer]);
  },
  getMemoryBytes: () => memory.buffer.byteLength,
  queryRows: (spec: Spec, query: RowQuery) => dataset.queryRows(JSON.stringify(spec), query),
};

export type WorkerApi = typeof workerApi;
expose(workerApi);
