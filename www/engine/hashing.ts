import { type Fingerprint, Hasher } from "../generated/engine.js";

const SLICE_BYTES = 4 << 20;
/** A browser optimises wasm only between calls: one call for a whole file is several times slower. */
const BATCH_BYTES = 64 << 10;

/** Returns the SHA-256 of `file`. Yields between slices, so that other requests are handled meanwhile. */
export async function computeFingerprint(file: File): Promise<Fingerprint> {
  const hasher = new Hasher();
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const slice = new Uint8Array(await file.slice(start, start + SLICE_BYTES).arrayBuffer());
    for (let offset = 0; offset < slice.length; offset += BATCH_BYTES)
      hasher.addBytes(slice.subarray(offset, offset + BATCH_BYTES));
  }
  return { name: file.name, sha256: hasher.intoHex() };
}
