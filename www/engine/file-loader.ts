// Streams files into a `Dataset`, in a web worker or a Node worker thread.

import { createInputError } from "../formats/input-error.ts";
import initArticle, { ArticleReader } from "../generated/article.js";
import initEncodings, { BomDecoder, LegacyDecoder } from "../generated/encodings.js";
import {
  type Dataset,
  detectContainer,
  FileParser,
  type InputError,
  type Spec,
} from "../generated/engine.js";
import initParquet, { ParquetDecoder } from "../generated/parquet.js";
import { ArchiveReader, createReadAhead } from "./archive-reader.ts";
import { readChunks } from "./blob-chunks.ts";

const MODULE_INITIALIZERS = {
  article: initArticle,
  encodings: initEncodings,
  parquet: initParquet,
};
export type DecoderModuleName = keyof typeof MODULE_INITIALIZERS | "unpack";

/** Callbacks that the caller of `loadFiles` provides. */
export interface LoaderHost {
  onProgress(fraction: number): void;
  /** Called only if a file requires the module. */
  getModule(name: DecoderModuleName): Promise<WebAssembly.Module>;
  /** Returns a reader on another thread, so that a large archive is decompressed while it is parsed. */
  startArchiveHelper?(): Promise<ArchiveApi>;
}

export type ArchiveApi = Pick<ArchiveReader, keyof ArchiveReader>;

type Chunks = AsyncGenerator<Uint8Array>;

const MAGIC_BYTES = 8;
/** The engine's input size limit. */
const MAX_FILE_BYTES = 2_000_000_000;
/** A smaller archive is decompressed before a helper would have started. */
const MIN_HELPER_BYTES = 2_000_000;
/** Throttles progress events: each one re-renders the page, which competes with file reading for CPU. */
const PROGRESS_INTERVAL_MS = 150;

/** A decoder's rejection of its input. It concerns one part of a file, so the other parts are still read. */
class DecodeError extends Error {
  readonly kind: InputError["kind"];

  constructor({ kind, message }: InputError) {
    super(message);
    this.kind = kind;
  }
}

export async function loadFiles(dataset: Dataset, files: File[], host: LoaderHost): Promise<void> {
  const totalBytes = files.reduce((bytes, file) => bytes + file.size, 0);
  let [loadedBytes, lastProgressTime] = [0, performance.now()];
  const onBytes = (byteCount: number) => {
    loadedBytes += byteCount;
    if (performance.now() - lastProgressTime < PROGRESS_INTERVAL_MS) return;
    lastProgressTime = performance.now();
    host.onProgress(loadedBytes / totalBytes);
  };
  for (const file of files) {
    try {
      const container = detectContainer(await readBytes(file.slice(0, MAGIC_BYTES)));
      // The parser reports an oversized file before any of it is read.
      const isText = !container || file.size > MAX_FILE_BYTES;
      if (!isText && container === "unpack") {
        await addArchive(dataset, file, host);
        continue;
      }
      const parser = await (isText
        ? parseText(readChunks(file, onBytes), host, file.size)
        : parseParquet(file, host));
      if (parser.close()) await loadArticleReader(dataset, host);
      dataset.addFile(file.name, undefined, false, parser);
    } catch (error) {
      throw toReadError(file, error);
    }
  }
}

/** Loads what `spec` requires besides the files. */
export async function loadSpecModules(dataset: Dataset, spec: Spec, host: LoaderHost): Promise<void> {
  if (spec.claim !== undefined) await loadArticleReader(dataset, host);
}

async function loadArticleReader(dataset: Dataset, host: LoaderHost): Promise<void> {
  await loadModule("article", host);
  dataset.setArticleReader(new ArticleReader());
}

async function loadModule(name: keyof typeof MODULE_INITIALIZERS, host: LoaderHost): Promise<void> {
  await MODULE_INITIALIZERS[name]({ module_or_path: await host.getModule(name) });
}

function parseText(chunks: Chunks, host: LoaderHost, size?: number): Promise<FileParser> {
  return fillParser(size, (parser) => pushText(parser, chunks, host));
}

/** Returns the parser that `fill` has written to. A `DecodeError` is stored in it. */
async function fillParser(
  size: number | undefined,
  fill: (parser: FileParser) => Promise<void>,
): Promise<FileParser> {
  const parser = new FileParser(size);
  try {
    await fill(parser);
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    parser.setError(error.kind, error.message);
  }
  return parser;
}

async function pushText(parser: FileParser, chunks: Chunks, host: LoaderHost): Promise<void> {
  for await (const chunk of stripBom(chunks, host)) {
    if (!parser.pushBytes(chunk)) break;
    if (parser.needsDecoder()) {
      await loadModule("encodings", host);
      parser.setDecoder(new LegacyDecoder());
    }
  }
}

/** Removes any byte-order mark. If the first byte is ASCII there is none, and chunks are not copied. */
async function* stripBom(chunks: Chunks, host: LoaderHost): AsyncGenerator<Uint8Array> {
  let [bomDecoder, isFirst]: [BomDecoder | undefined, boolean] = [undefined, true];
  for await (const chunk of chunks) {
    if (isFirst && (chunk[0] ?? 0) > 0x7f) {
      await loadModule("encodings", host);
      bomDecoder = new BomDecoder();
    }
    isFirst = false;
    yield bomDecoder?.pushBytes(chunk) ?? chunk;
  }
  if (bomDecoder) yield bomDecoder.finishInput();
}

async function runDecoder<T>(decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    // An `Error` is a failure of the host, such as a stack overflow.
    throw new DecodeError(
      error instanceof Error
        ? createInputError({ code: "read-failed" }, error.message)
        : (error as InputError),
    );
  }
}

async function* readDecodedChunks(readChunk: () => Uint8Array | Promise<Uint8Array>): Chunks {
  for (let chunk = await runDecoder(readChunk); chunk.length > 0; chunk = await runDecoder(readChunk))
    yield chunk;
}

function parseParquet(blob: Blob, host: LoaderHost): Promise<FileParser> {
  return fillParser(undefined, (parser) => pushParquet(parser, blob, host));
}

async function pushParquet(parser: FileParser, blob: Blob, host: LoaderHost): Promise<void> {
  const [bytes] = await Promise.all([readBytes(blob), loadModule("parquet", host)]);
  const decoder = await runDecoder(() => new ParquetDecoder(bytes));
  const chunks = readDecodedChunks(() => decoder.readChunk());
  if (!(await runDecoder(() => decoder.writeColumns(parser)))) await pushText(parser, chunks, host);
  decoder.free();
}

async function addArchive(dataset: Dataset, file: File, host: LoaderHost): Promise<void> {
  const [helper, module] = await Promise.all([
    file.size < MIN_HELPER_BYTES ? undefined : host.startArchiveHelper?.(),
    host.getModule("unpack"),
  ]);
  const reader = helper ?? new ArchiveReader();
  const parts = await runDecoder(() => reader.openArchive(file, module));
  for (const [index, { name, isHidden }] of parts.entries()) {
    const size = await reader.openPart(index);
    const chunks = readDecodedChunks(createReadAhead(reader));
    dataset.addFile(
      file.name,
      name,
      isHidden,
      await fillParser(size, (parser) => pushPart(parser, chunks, host)),
    );
  }
  await reader.closeArchive();
}

async function pushPart(parser: FileParser, chunks: Chunks, host: LoaderHost): Promise<void> {
  const { done, value: head } = await chunks.next();
  if (done) return;
  const allChunks = prependChunk(head, chunks);
  if (detectContainer(head.subarray(0, MAGIC_BYTES)) !== "parquet") return pushText(parser, allChunks, host);
  const parts: BlobPart[] = [];
  for await (const chunk of allChunks) parts.push(chunk as BlobPart);
  await pushParquet(parser, new Blob(parts), host);
}

async function* prependChunk(head: Uint8Array, chunks: Chunks): Chunks {
  yield head;
  yield* chunks;
}

/** Converts `error` to an input error that names `file`. */
export function toReadError(file: { name: string }, error: unknown): InputError {
  if (!(error instanceof Error)) return error as InputError;
  const kind = error instanceof DecodeError ? error.kind : { code: "read-failed" as const };
  return createInputError(kind, `“${file.name}” cannot be read. ${error.message}`);
}

async function readBytes(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}
