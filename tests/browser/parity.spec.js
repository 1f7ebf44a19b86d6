import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCliReport } from "./cli.js";
import { EXAMPLE_TITLES, expect, openExample, test } from "./site.js";

for (const title of EXAMPLE_TITLES) {
  test(`the page and the CLI produce identical reports: ${title}`, async ({ page }, { outputDir }) => {
    test.slow();
    await openExample(page, title);
    const { report, spec, name, text } = await page.locator("fc-workspace").evaluate(async ({ session }) => {
      const [file] = session.analysis.files;
      // The unresolved spec, so that each side infers the column roles itself.
      const { spec } = session.entry;
      const engine = await session.analysis.getLoadedEngine();
      // The CLI always computes the diagnostics section.
      const report = await engine.computeReport({ ...spec, views: ["diagnostics"] });
      return { report, spec, name: file.name, text: await file.text() };
    });
    mkdirSync(outputDir, { recursive: true });
    writeFileSync(join(outputDir, name), text);
    writeFileSync(join(outputDir, "spec.json"), JSON.stringify(spec));
    expect(report).toEqual(getCliReport(outputDir, name, "--spec", "spec.json"));
  });
}
