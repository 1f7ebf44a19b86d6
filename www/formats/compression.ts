// URL-safe encoding of bytes: deflate, then base64url.

import { CORRUPT_DATA_MESSAGE, ValidationError } from "./validation.ts";

/** Size limit for the output of `decompressFromBase64Url`. */
export const MAX_DECOMPRESSED_BYTES = 4_000_000;

export async function compressToBase64Url(content: Blob | string): Promise<string> {
  const deflated = new Blob([content]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function decompressFromBase64Url(encoded: string): Promise<Blob> {
  try {
    const base64 = encoded.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await readWithLimit(inflated, MAX_DECOMPRESSED_BYTES);
  } catch (error) {
    throw error instanceof ValidationError ? error : new ValidationError(CORRUPT_DATA_MESSAGE);
  }
}

/** Reads `stream` into a Blob. Throws a `ValidationError` as soon as it exceeds `maxBytes`. */
export async function readWithLimit(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  maxBytes: number,
): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let byteCount = 0;
  const writeChunk = (chunk: Uint8Array<ArrayBuffer>) => {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw createSizeLimitError(maxBytes);
    chunks.push(chunk);
  };
  await stream.pipeTo(new WritableStream({ write: writeChunk }));
  return new Blob(chunks);
}

export const createSizeLimitError = (maxBytes: number): ValidationError =>
  new ValidationError(`It holds more than the limit of ${maxBytes / 1e6} MB.`);
