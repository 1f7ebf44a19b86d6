import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import {
  compressToBase64Url,
  decompressFromBase64Url,
  MAX_DECOMPRESSED_BYTES,
} from "../../www/formats/compression.ts";
import { CORRUPT_DATA_MESSAGE } from "../../www/formats/validation.ts";

const ALL_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);
const encodeWithZlib = (bytes: Uint8Array) => deflateSync(bytes).toString("base64url");

test("the encoding is deflate in unpadded base64url", async () => {
  const encoded = await compressToBase64Url(new Blob([ALL_BYTES]));
  assert.match(encoded, /^[\w-]+$/);
  assert.deepEqual(new Uint8Array(inflateSync(Buffer.from(encoded, "base64url"))), ALL_BYTES);
  assert.deepEqual(await (await decompressFromBase64Url(encodeWithZlib(ALL_BYTES))).bytes(), ALL_BYTES);
});

test("truncated or malformed input is reported as corrupt", async () => {
  for (const encoded of ["", "not base64!", encodeWithZlib(ALL_BYTES).slice(0, -8)])
    await assert.rejects(decompressFromBase64Url(encoded), { message: CORRUPT_DATA_MESSAGE });
});

test("output is accepted up to the size limit and rejected above it", async () => {
  const decompressZeros = (size: number) => decompressFromBase64Url(encodeWithZlib(new Uint8Array(size)));
  assert.equal((await decompressZeros(MAX_DECOMPRESSED_BYTES)).size, MAX_DECOMPRESSED_BYTES);
  await assert.rejects(decompressZeros(MAX_DECOMPRESSED_BYTES + 1), /limit of 4 MB/);
});
