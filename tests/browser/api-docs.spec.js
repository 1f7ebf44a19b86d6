// Runs the snippets of docs/api.md.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "./cli.js";
import { test } from "./installed-package.js";
import { expect } from "./site.js";

const markdown = readFileSync("docs/api.md", "utf8");
const getSnippets = (language) =>
  [...markdown.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text);

test.beforeAll(({ project }) => project.writeFile("forecasts.csv", getSnippets("csv")[0]));

test("each script prints the output in its comment", ({ project }) => {
  expect(getSnippets("js").length).toBeGreaterThan(0);
  for (const script of getSnippets("js"))
    expect(project.runNode(script).trim()).toBe(script.match(/; \/\/ (.*)/)[1]);
});

test("each command succeeds and writes its output files", ({ project }) => {
  test.slow();
  for (const line of getSnippets("sh")[0].trim().split("\n")) {
    const [, ...args] = line.match(/"[^"]*"|\S+/g).map((token) => token.replaceAll('"', ""));
    expect(runCli(project.directory, ...args)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/0\.125|SHA-256/),
    });
  }
  const readOutput = (name) => readFileSync(join(project.directory, name), "utf8");
  expect(readOutput("report.html")).toContain("0.1250");
  expect(readOutput("chart.svg")).toContain("Source: forecasts.csv.");
  expect(runCli(project.directory, "forecasts.csv", "--html", "./forecasts.csv").status).toBe(2);
  expect(readOutput("forecasts.csv")).toBe(getSnippets("csv")[0]);
});

test("the documented flags equal the flags in --help", ({ project }) => {
  test.slow();
  const extractFlags = (text, pattern) => new Set([...text.matchAll(pattern)].map(([, flag]) => flag));
  const helpFlags = extractFlags(runCli(project.directory, "--help").stdout, /^ {6}(--[a-z-]+)/gm);
  expect(extractFlags(markdown, /`(--[a-z-]+)/g)).toEqual(helpFlags);
});
