// The benchmark's simulated files and its Python, made on first use and kept under target/.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

const directory = resolve(process.env.FORECHECK_BENCH ?? "target/bench");
const getScriptPath = (name) => join(import.meta.dirname, name);
const runProgram = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

function installPython() {
  const program = join(
    directory,
    "python",
    process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
  );
  if (!existsSync(program)) {
    runProgram("python3", "-m", "venv", join(directory, "python"));
    runProgram(program, "-m", "pip", "install", "--quiet", "numpy", "scipy", "polars", "xlsxwriter");
  }
  return program;
}

export function getWorkloadPath(name) {
  mkdirSync(directory, { recursive: true });
  if (!existsSync(join(directory, name)))
    runProgram(installPython(), getScriptPath("workloads.py"), directory, name);
  return join(directory, name);
}

/** The baseline's own time in milliseconds, which leaves out Python's start-up and imports. */
export function timeBaseline(path, columns) {
  // Settings that pin OpenBLAS to an older processor would slow it.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("OPENBLAS")),
  );
  return (
    1000 *
    JSON.parse(execFileSync(installPython(), [getScriptPath("baseline.py"), path, ...columns], { env }))
      .seconds
  );
}
