import { spawnSync } from "node:child_process";
import { join } from "node:path";

/** Runs the checkout's CLI in `directory`. */
export function runCli(directory, ...args) {
  const manifest = ["--manifest-path", join(process.cwd(), "Cargo.toml")];
  return spawnSync("cargo", ["run", "--quiet", ...manifest, "--", ...args], {
    cwd: directory,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** Returns the report that the CLI prints with `--json`. */
export function getCliReport(directory, ...args) {
  const { stdout, stderr, status } = runCli(directory, ...args, "--json");
  if (!stdout) throw new Error(`The CLI printed no report (exit status ${status}): ${stderr}`);
  return JSON.parse(stdout);
}
