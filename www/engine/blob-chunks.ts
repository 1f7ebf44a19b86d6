const CHUNK_BYTES = 1 << 20;

/**
 * Keeps readers reachable. Chromium garbage-collects a reader referenced only by its pending read, which then
 * never resolves.
 */
const activeReaders = new Set<object>();

/** Yields the chunks of `blob`. The buffer is reused, so each chunk is valid only until the next read. */
export async function* readChunks(
  blob: Blob,
  onBytes?: (byteCount: number) => void,
): AsyncGenerator<Uint8Array> {
  const stream = blob.stream();
  let reader: ReadableStreamBYOBReader | ReadableStreamDefaultReader;
  try {
    // A BYOB reader is four times faster, but Safari does not support it.
    reader = stream.getReader({ mode: "byob" });
  } catch {
    reader = stream.getReader();
  }
  activeReaders.add(reader);
  try {
    for (let buffer = new ArrayBuffer(CHUNK_BYTES); ;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      onBytes?.(value.length);
      buffer = value.buffer;
    }
  } finally {
    activeReaders.delete(reader);
    reader.cancel().catch(() => {});
  }
}
