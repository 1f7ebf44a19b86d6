import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { downloadFile } from "../../components/download.ts";
import { renderFileButton } from "../../components/file-button.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { toInputError } from "../../engine/engine.ts";
import { createInputError } from "../../formats/input-error.ts";
import type { SavedMap, Spec } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";

const MAX_MAP_BYTES = 50_000_000;

/** The map that was fitted to this file, or the one in `spec.map`. */
export type MapSource = "fitted" | "loaded";

/** Removes the loaded map, and the choice of forecaster that was made for it. */
export function renderUnloadButton({ updateSpec }: ViewContext): TemplateResult {
  return html`<p><button class="link" @click=${() => updateSpec({ map: undefined, audited: undefined })}>Stop using the saved map</button></p>`;
}

/** Saves, loads and applies recalibration maps. Applying a map does not require a report. */
@customElement("fc-map-files")
export class MapFiles extends LightDomElement {
  @property({ attribute: false }) context!: ViewContext;
  /** The map that the buttons save and apply. */
  @property({ attribute: false }) source: MapSource = "loaded";
  @state() private errorMessage = "";
  @state() private busy = false;

  override render(): TemplateResult {
    const actions = this.renderActions();
    return html`
      <div class="actions">${actions}</div>
      ${this.errorMessage ? html`<div class="note warning" role="alert">${this.errorMessage}</div>` : nothing}
    `;
  }

  private renderActions(): TemplateResult {
    const { report, completedSpec = {} } = this.context.analysis;
    const renderDownloadButton = (label: string, spec: Spec) =>
      html`<button ?disabled=${this.busy} @click=${() => this.runAction(() => this.saveRows(spec))}>${label}</button>`;
    if (!report) {
      if (completedSpec.map) return renderDownloadButton("Download the rows", completedSpec);
      return html`<span class="small">No outcomes yet?</span>
        ${renderFileButton("Apply a saved map and download the rows", ([file]) => this.runAction(() => this.applyMap(file)))}`;
    }
    const { replay, recalibration } = report;
    const loadButton = renderFileButton("Load a saved map", ([file]) =>
      this.runAction(() => this.loadMap(file)),
    );
    if (replay && this.source === "loaded")
      return html`
        <button @click=${() => this.saveMap(replay.saved)}>Save the loaded map, with any demotion</button>
        ${renderDownloadButton("Download the rows", completedSpec)} ${loadButton}
      `;
    // The resolved spec keeps the settings that came from a loaded map.
    const fittedSpec = replay
      ? { ...report.spec, guessed: [], map: undefined, audited: recalibration?.forecaster }
      : completedSpec;
    return html`
      <button @click=${() => recalibration && this.saveMap(recalibration.saved)}>Save the map</button>
      ${renderDownloadButton(replay ? "Download the new map’s rows" : "Download the rows", fittedSpec)}
      ${replay ? nothing : loadButton}
    `;
  }

  private saveMap(saved: SavedMap): void {
    downloadFile(this.buildFileName("map.json"), `${JSON.stringify(saved, null, 2)}\n`, "application/json");
  }

  private async saveRows(spec: Spec): Promise<void> {
    const csv = await this.context.analysis.runExport((engine) => engine.exportCsv(spec));
    if (csv) downloadFile(this.buildFileName("recalibrated.csv"), csv, "text/csv");
  }

  private async applyMap(file?: File): Promise<void> {
    const map = await readMapFile(file);
    await this.saveRows({ ...this.context.analysis.completedSpec, map }).catch(ignorePrompt);
    this.context.updateSpec({ map });
  }

  /** Runs the map before updating the spec, so that an invalid file does not replace the current report. */
  private async loadMap(file?: File): Promise<void> {
    const { analysis, userSpec, updateSpec } = this.context;
    // A forecaster that was chosen earlier is not evidence that this map is that forecaster's.
    const changes = { map: await readMapFile(file), audited: undefined };
    const engine = await analysis.getLoadedEngine();
    await engine.computeReport({ ...userSpec, ...changes, recalibrate: undefined }).catch(ignorePrompt);
    updateSpec(changes);
  }

  private buildFileName(suffix: string): string {
    return `${this.context.analysis.files[0]?.name.replace(/\.[^.]*$/, "")}-${suffix}`;
  }

  private async runAction(action: () => Promise<void>): Promise<void> {
    [this.errorMessage, this.busy] = ["", true];
    await action().catch((error) => {
      this.errorMessage = toInputError(error).message;
    });
    this.busy = false;
  }
}

/** Rethrows `error` unless it has choices, which the workspace shows once the map is in the spec. */
function ignorePrompt(error: unknown): void {
  if (toInputError(error).choices.length === 0) throw error;
}

/** Parses `file` as JSON. The engine validates the content. */
async function readMapFile(file?: File): Promise<object> {
  const text = file && file.size <= MAX_MAP_BYTES ? await file.text().catch(() => "") : "";
  try {
    return Object(JSON.parse(text));
  } catch {
    throw createInputError(
      { code: "invalid-map" },
      "This map cannot be used: it is not one that Forecheck saved.",
    );
  }
}
