// `analyze` for browsers and bundlers. Uses the same worker as the page.

import { Engine } from "../www/engine/engine.ts";
import { createAnalyze, createRefusalError, type NamedInput } from "./analyze.ts";

export { RefusalError } from "./analyze.ts";

export const analyze = createAnalyze(async (inputs, spec) => {
  const files = inputs.map(toFile);
  const engine = new Engine();
  try {
    await engine.loadFiles(files);
    return await engine.computeReport(spec);
  } finally {
    engine.terminate();
  }
});

function toFile({ name, data }: NamedInput): File {
  if (data instanceof URL)
    throw createRefusalError("Forecheck fetches no data. Fetch the file, and give its Blob.");
  return new File([data], name);
}
