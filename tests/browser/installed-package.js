// A project outside the checkout, with the built package installed in it from `npm pack`.

import { execFileSync, execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base } from "@playwright/test";

export const test = base.extend({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads fixture dependencies from this pattern.
    async ({}, use) => {
      const directory = mkdtempSync(join(tmpdir(), "forecheck-package-"));
      const writeFile = (name, content) => {
        mkdirSync(dirname(join(directory, name)), { recursive: true });
        writeFileSync(join(directory, name), content);
      };
      writeFile("package.json", `{ "type": "module" }`);
      const tarballName = execSync(`npm pack --ignore-scripts --silent --pack-destination "${directory}"`);
      execSync(`npm install --offline --silent --no-audit --no-fund ./${String(tarballName).trim()}`, {
        cwd: directory,
      });
      /** Runs `script` as a module in the project, with an empty environment, and returns its stdout. */
      const runNode = (script) =>
        String(
          execFileSync(process.execPath, ["--input-type=module", "--eval", script], {
            cwd: directory,
            env: {},
          }),
        );
      await use({ directory, writeFile, runNode });
      rmSync(directory, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
});
