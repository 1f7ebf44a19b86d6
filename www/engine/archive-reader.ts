// Decompresses workbooks and archives, in the worker that parses them or in a helper worker.

import initUnpack, { Unpacker } from "../generated/unpack.js";

const READ_AHEAD_CHUNK_COUNT = 8;

export interface ArchivePart {
  name: string;
  isHidden: boolean;
}

/** Every method is async, so that a remote reader has the same interface. */
export class ArchiveReader {
  private unpacker!: Unpacker;

  async openArchive(file: File, module: WebAssembly.Module): Promise<ArchivePart[]> {
    const [buffer] = await Promise.all([file.arrayBuffer(), initUnpack({ module_or_path: module })]);
    const unpacker = new Unpacker(file.name, new Uint8Array(buffer));
    this.unpacker = unpacker;
    return unpacker.listPartNames().map((name, index) => ({ name, isHidden: unpacker.isPartHidden(index) }));
  }

  /** Returns the part's declared size in bytes, if it has one. */
  async openPart(index: number): Promise<number | undefined> {
    return this.unpacker.openPart(index);
  }

  /** Returns an empty chunk at the end of the open part. */
  async readChunk(): Promise<Uint8Array> {
    return this.unpacker.readChunk();
  }

  async closeArchive(): Promise<void> {
    this.unpacker.free();
  }
}

/** Returns a function that reads the next chunk, and keeps the following ones requested meanwhile. */
export function createReadAhead(reader: Pick<ArchiveReader, "readChunk">): () => Promise<Uint8Array> {
  const requests: Promise<Uint8Array>[] = [];
  return () => {
    while (requests.length <= READ_AHEAD_CHUNK_COUNT) {
      const request = reader.readChunk();
      // A request past an error is never awaited.
      request.catch(() => {});
      requests.push(request);
    }
    return requests.shift() as Promise<Uint8Array>;
  };
}
