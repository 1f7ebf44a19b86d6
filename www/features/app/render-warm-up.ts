// Renders a report on simulated rows, so that fonts, templates and wasm functions are ready for the first real one.

import { html, render } from "lit";
import { initMainThreadEngine } from "../../engine/modules.ts";
import type { Report } from "../../generated/engine.js";
import { Analysis } from "../../state/analysis.ts";
import type { ViewContext } from "../../state/context.ts";

/** Lays out `report`, and removes it before the next paint. */
export async function warmUpRenderer(report: Report): Promise<void> {
  await initMainThreadEngine();
  if (document.querySelector("fc-overview")) return;
  const ignore = () => {};
  const context: ViewContext = {
    analysis: new Analysis([], ignore),
    simulated: true,
    spec: report.spec,
    userSpec: {},
    updateSpec: ignore,
    addFiles: ignore,
    showView: ignore,
  };
  const container = document.body.appendChild(document.createElement("div"));
  render(html`<fc-overview .report=${report} .context=${context}></fc-overview>`, container);
  for (const tagName of ["fc-overview", "fc-chart"])
    await container.querySelector<HTMLElement & { updateComplete: Promise<boolean> }>(tagName)
      ?.updateComplete;
  container.getBoundingClientRect();
  container.remove();
}
