import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** Prints the total gzipped size of `fileNames` in `directory`, and throws if it exceeds `budgetKb`. */
export function checkSizeBudget({ label, directory, fileNames, budgetKb }) {
  const byteCounts = fileNames.map((name) => gzipSync(readFileSync(join(directory, name))).length);
  const totalKb = Math.ceil(byteCounts.reduce((sum, byteCount) => sum + byteCount, 0) / 1000);
  console.log(`${label}: ${totalKb} kB gzipped, of a budget of ${budgetKb} kB`);
  if (totalKb <= budgetKb) return;
  const details = fileNames.map((name, index) => `\n  ${name}: ${Math.ceil(byteCounts[index] / 1000)} kB`);
  throw new Error(`${label} exceeds its size budget by ${totalKb - budgetKb} kB:${details.join("")}`);
}
