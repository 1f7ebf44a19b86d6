import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { cache } from "lit/directives/cache.js";
import { keyed } from "lit/directives/keyed.js";
import { renderFileButton } from "../../components/file-button.ts";
import { retainFocus } from "../../components/focus.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import type { PublishRequest } from "../../components/publish-button.ts";
import { deferKeyboardSelection } from "../../components/select-keys.ts";
import type { Report } from "../../generated/engine.js";
import { prefetchModules } from "../../state/idle-work.ts";
import { Session } from "../../state/session.ts";
import { selectRequestedFigure } from "../publish/draft.ts";
import { createPastedFile, renderLanding } from "./landing.ts";
import { recomputeStoredReport } from "./stored-report.ts";
import { VIEWS } from "./views.ts";
import "./workspace.ts";

/** Lets the result be painted first. */
const PREFETCH_DELAY_MS = 100;

/** Root element: handles drop and paste events, and renders the landing screen or the workspace. */
@customElement("fc-app")
export class App extends LightDomElement {
  @state() private dragging = false;
  private readonly session = new Session(VIEWS, () => this.requestUpdate());
  private markedReport?: Report;

  constructor() {
    super();
    addEventListener("dragover", (event) => this.handleDrag(event, true));
    addEventListener("dragleave", (event) => this.handleDrag(event, event.relatedTarget !== null));
    addEventListener("drop", (event) => {
      this.handleDrag(event, false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!recomputeStoredReport(this.session, files)) this.session.dropFiles(files);
    });
    this.addEventListener("publish", (event) => {
      selectRequestedFigure((event as CustomEvent<PublishRequest>).detail);
      this.session.updateSpec({}, "publish");
    });
    addEventListener("paste", (event) => this.handlePaste(event));
    deferKeyboardSelection();
    retainFocus(this);
  }

  override render(): TemplateResult {
    const { session } = this;
    const { analysis } = session;
    // `cache` keeps the landing screen's DOM, so that typed text survives Back.
    return html`
      <header class="page masthead">
        <button class="brand" @click=${() => session.closeFiles()}><img src="icon.svg" alt="" />Forecheck</button>
        ${analysis && renderFileButton("Another file", (files) => session.openFiles(files))}
      </header>
      <main class="page">
        ${analysis ? keyed(analysis, html`<fc-workspace .session=${session}></fc-workspace>`) : nothing}
        ${cache(analysis ? nothing : renderLanding(session))}
      </main>
      <div class="drop-cover" ?hidden=${!this.dragging}>${analysis?.lacksOutcomes() ? "Drop to add the results" : "Drop to check"}</div>
    `;
  }

  override updated(): void {
    const report = this.session.analysis?.report;
    // Child elements update in microtasks, so all have rendered by the next frame.
    if (report && report !== this.markedReport)
      requestAnimationFrame(() => performance.mark("forecheck:report"));
    this.markedReport = report;
    if (this.session.analysis?.completedSpec) setTimeout(prefetchModules, PREFETCH_DELAY_MS);
  }

  private handleDrag(event: DragEvent, isOver: boolean): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.dragging = isOver;
  }

  private handlePaste({ clipboardData, target }: ClipboardEvent): void {
    if (!clipboardData || (target as Element).matches?.("textarea, input:not([type=file])")) return;
    // Spreadsheets also put an image of the cells on the clipboard, so text takes precedence.
    const text = clipboardData.getData("text/plain");
    const markup = clipboardData.getData("text/html");
    if (isArticleCopy(text, markup)) this.session.openFiles([new File([markup], "Pasted article")]);
    else
      this.session.openFiles(
        text.trim().match(/[\r\n]/) ? [createPastedFile(text)] : [...clipboardData.files],
      );
  }
}

/** Whether the HTML has headings or tables that the plain text loses. Copied cells have a tab in each line. */
function isArticleCopy(text: string, markup: string): boolean {
  const hasProse = text.includes("\t") ? /^[^\t\r\n]+$/m.test(text) : /<(h[1-6]|th)[\s>]/i.test(markup);
  const isSpreadsheet = /urn:schemas-microsoft-com:office:excel|<google-sheets-html-origin/.test(markup);
  return hasProse && !isSpreadsheet && /<(h[1-6]|table)[\s>]/i.test(markup);
}
