// A Vite plugin that publishes each page of docs/ beside the site, as docs/NAME.html.

import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";

const STYLESHEET_PATHS = ["www/styles/base.css", "www/styles/prose.css"];

const markdown = new Marked({
  walkTokens(token) {
    if (token.type === "link") token.href = token.href.replace(/^([\w-]+)\.md/, "$1.html");
  },
  renderer: {
    heading({ depth, text, tokens }) {
      const id = text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
  },
});

const renderPage = (text) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text.match(/^# (.*)/m)?.[1]} · Forecheck</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="docs.css">
<header><a href="../">Forecheck</a></header>
<main>${markdown.parse(text)}</main>
</html>`;

export const createDocsPlugin = () => ({
  name: "docs-pages",
  generateBundle() {
    const emitAsset = (name, source) => this.emitFile({ type: "asset", fileName: `docs/${name}`, source });
    emitAsset("docs.css", STYLESHEET_PATHS.map((path) => readFileSync(path, "utf8")).join("\n"));
    for (const name of readdirSync("docs")) {
      if (name.endsWith(".png")) emitAsset(name, readFileSync(`docs/${name}`));
      if (name.endsWith(".md"))
        emitAsset(name.replace(/md$/, "html"), renderPage(readFileSync(`docs/${name}`, "utf8")));
    }
  },
});
