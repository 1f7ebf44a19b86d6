import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderSelect, type SelectOption } from "../../components/form.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import { SITE_URL } from "../../embed/card-element.ts";
import { FIGURE_VIEW_ID } from "../../embed/figures.ts";
import { EMBED_VIEWS } from "../../embed/views.ts";
import { getReportHandle } from "../../engine/report-handle.ts";
import type { EmbedHeights } from "../../formats/embed-code.ts";
import type { RawEmbedOptions, ThemeOptions } from "../../formats/embed-options.ts";
import type { Annotations } from "../../formats/embed-snapshot.ts";
import { countSmallGroups, selectSharedReport } from "../../formats/report.ts";
import { isDataUrl, ValidationError } from "../../formats/validation.ts";
import { formatInteger, type Report } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import "./copy-box.ts";
import { DataAddress } from "./data-address.ts";
import { renderDownloads } from "./downloads.ts";
import { draft, getValidRequest } from "./draft.ts";
import "./embed-code.ts";
import { renderUrlField } from "./fields.ts";
import {
  renderAnnotationFields,
  renderHighlightSelect,
  renderSeriesNameFields,
  renderTextFields,
} from "./figure-fields.ts";
import "./link-editor.ts";
import "./preview.ts";
import {
  buildPublication,
  type FigureSource,
  loadFigureSource,
  type Publication,
  type Selection,
} from "./publication.ts";
import "./theme-editor.ts";

const isLoopbackUrl = ({ hostname }: URL) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);

/** Includes the warnings, because they can qualify the finding. */
function formatQuotation({ finding, notes }: Report): string {
  const warnings = notes.filter(({ severity }) => severity === "warning");
  return [finding.headline, ...finding.details, ...warnings.map(({ message }) => message)].join(" ");
}

/** Publish view: one editor, and the embed, link and downloads that it drives. */
@customElement("fc-publish")
export class Publish extends LightDomElement {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) context!: ViewContext;
  /** The latest result, which stays in the preview while the next is built. */
  @state() private publication?: Publication;
  @state() private isBuilding = false;
  @state() private errorMessage?: string;
  @state() private heights?: EmbedHeights;
  @state() private includesGroups = false;
  /** Whether the user agreed to publish a figure that shows rows or small groups. */
  @state() private allowsRows = false;
  private sharedReport!: Report;
  private source?: Promise<FigureSource>;
  private latestBuild?: Promise<Publication>;
  private readonly dataAddress = new DataAddress(this, () => this.context.analysis);

  override willUpdate(changes: Map<string, unknown>): void {
    const previous = changes.get("report") as Report | undefined;
    if (previous && String(previous.spec.by) !== String(this.report.spec.by))
      this.includesGroups = this.allowsRows = false;
    if (changes.has("report")) this.loadSelection();
    if (changes.has("report") || changes.has("includesGroups"))
      this.sharedReport = selectSharedReport(this.report, this.includesGroups, this.context.simulated);
  }

  override firstUpdated(): void {
    // A Publish button can be far down its view.
    if (scrollY > 0) this.scrollIntoView();
  }

  override render(): TemplateResult {
    const { publication, sharedReport } = this;
    const options = {
      ...draft.options,
      data: this.dataAddress.getUrl(),
      simulated: this.context.simulated ? "true" : undefined,
    };
    const smallGroupCount = publication?.showsGroups ? countSmallGroups(publication.report) : 0;
    const disclosure = publication?.inputs.figure?.rows
      ? "this table gives away rows of your file."
      : smallGroupCount > 0 &&
        `${formatInteger(smallGroupCount)} of these groups ${smallGroupCount === 1 ? "is" : "are"} small enough to give away single rows.`;
    const isReady = !this.isBuilding && (!disclosure || this.allowsRows);
    const ready = isReady ? publication : undefined;
    const addressed = this.dataAddress.isPending() ? undefined : ready;
    const siteUrl = isDataUrl(draft.siteUrl)
      ? new URL(draft.siteUrl.trim().replace(/(index\.html|\/)?$/, "/"))
      : SITE_URL;
    const setHeights = (heights: EmbedHeights) => {
      this.heights = heights;
    };
    return html`
      <section class="editor">
        <div class="fields">${this.renderFields()}</div>
        <div class="stage">
          ${this.errorMessage && html`<p class="note warning" role="alert">${this.errorMessage}</p>`}
          ${this.isBuilding && !publication ? html`<p class="small">Preparing the chart…</p>` : nothing}
          ${disclosure ? this.renderConsent(disclosure) : nothing}
          ${publication && html`<fc-embed-preview .options=${{ ...options, stored: publication.stored }} .onMeasure=${setHeights}></fc-embed-preview>`}
        </div>
      </section>
      <section>
        <h2>Download</h2>
        ${renderDownloads(sharedReport, ready, options)} ${this.report.breakdown && this.renderGroupToggle()}
      </section>
      <section>
        <h2>Embed in an article</h2>
        <p class="small">
          Readers can recompute the figures, from the data’s address or from their own copy of the file.
          <a href="docs/embedding.html" target="_blank">Embedding guide</a>
        </p>
        ${this.context.analysis.files.length > 0 ? this.dataAddress.render() : nothing}
        ${renderUrlField(["Where Forecheck is hosted", SITE_URL.href], draft.siteUrl, this.setSiteUrl)}
        ${isLoopbackUrl(siteUrl) ? html`<p class="note warning">The code and the link load Forecheck from ${siteUrl.host}, which only your own computer can reach. Give a public address.</p>` : nothing}
        <fc-embedding .publication=${addressed} .options=${options} .heights=${this.heights} .siteUrl=${siteUrl.href}></fc-embedding>
      </section>
      <section>
        <h2>Share a link</h2>
        <fc-sharing .report=${sharedReport} .spec=${this.report.spec} .files=${this.context.analysis.files}
          .publication=${addressed} .options=${options} .siteUrl=${siteUrl.href}></fc-sharing>
      </section>
      <section>
        <h2>Quote the finding and the method</h2>
        <fc-copy-box noun="finding" .text=${formatQuotation(sharedReport)}></fc-copy-box>
        <fc-copy-box noun="method paragraph" .text=${publication ? getReportHandle(this.report).formatMethodText(publication.files) : ""}></fc-copy-box>
      </section>
    `;
  }

  private renderFields(): TemplateResult {
    const { publication, report } = this;
    const { view, forecaster } = this.getSelection();
    const singleForecaster = report.forecasters.length > 1 && EMBED_VIEWS[view]?.singleForecaster;
    const names = report.forecasters.map(({ name, label }): SelectOption => [name, label || name]);
    if (singleForecaster === "may") names.unshift(["", "All"]);
    const createSelector = (key: "view" | "forecaster") => (value: string) => {
      draft[key] = value;
      this.loadSelection();
    };
    return html`
      <h2>Edit the chart</h2>
      <div class="actions">
        ${renderSelect("Show", this.listViewOptions(), view, createSelector("view"))}
        ${singleForecaster ? renderSelect("Forecaster", names, forecaster ?? "", createSelector("forecaster")) : nothing}
        ${publication && renderHighlightSelect(publication, draft.options.highlight, this.updateOptions)}
      </div>
      ${renderTextFields(publication, draft.options, this.updateOptions)}
      ${publication && renderAnnotationFields(publication, this.getAnnotations() ?? {}, this.setAnnotations)}
      ${renderSeriesNameFields(report, this.context.updateSpec)}
      <fc-theme-editor .options=${draft.options as ThemeOptions} .onChange=${this.updateOptions}></fc-theme-editor>
    `;
  }

  private renderConsent(disclosure: string): TemplateResult {
    const toggleConsent = () => {
      this.allowsRows = !this.allowsRows;
    };
    return html`
      <p class="note warning"><label>
        <input type="checkbox" .checked=${this.allowsRows} @change=${toggleConsent} />
        Publish it anyway: ${disclosure}
      </label></p>
    `;
  }

  private renderGroupToggle(): TemplateResult {
    const toggleGroups = () => {
      this.includesGroups = !this.includesGroups;
    };
    const smallCount = countSmallGroups(this.report);
    return html`
      <p><label>
        <input type="checkbox" .checked=${this.includesGroups} @change=${toggleGroups} />
        Include the breakdown in the saved reports and the link.
        ${smallCount > 0 ? `${formatInteger(smallCount)} of its groups ${smallCount === 1 ? "is" : "are"} small enough to give away single rows.` : nothing}
      </label></p>
    `;
  }

  private listViewOptions(): SelectOption[] {
    const request = getValidRequest(this.report);
    const views = Object.entries(EMBED_VIEWS).filter(([, view]) => view.isAvailable(this.report));
    const options = views.map(([id, { label }]): SelectOption => [id, label]);
    return request ? [...options, [FIGURE_VIEW_ID, request.title]] : options;
  }

  /** Returns the draft's selection, with defaults for what `report` lacks. */
  private getSelection(): Selection {
    const ids = this.listViewOptions().map(([id]) => id);
    // A tournament's headline is about its leaderboard.
    const defaultId = getReportHandle(this.report).isTournament() ? "leaderboard" : undefined;
    const view = [draft.view, defaultId, ids[0]].find((id) => id && ids.includes(id)) ?? "";
    if (view === FIGURE_VIEW_ID) return { view, figure: draft.request?.figure };
    const selected = this.report.forecasters.find(({ name }) => name === draft.forecaster);
    return { view, forecaster: EMBED_VIEWS[view]?.singleForecaster ? selected?.name : undefined };
  }

  private getAnnotations(): Annotations | undefined {
    return draft.annotations[JSON.stringify(this.getSelection())];
  }

  private readonly setAnnotations = (annotations: Annotations): void => {
    const key = JSON.stringify(this.getSelection());
    if (annotations.xTitle || annotations.yTitle || annotations.notes?.length)
      draft.annotations[key] = annotations;
    else delete draft.annotations[key];
    void this.rebuildPublication();
  };

  private readonly updateOptions = (changes: RawEmbedOptions): void => {
    draft.options = Object.fromEntries(
      Object.entries({ ...draft.options, ...changes }).filter(([, value]) => value),
    );
    this.requestUpdate();
  };

  private readonly setSiteUrl = (url: string): void => {
    draft.siteUrl = url;
    this.requestUpdate();
  };

  private loadSelection(): void {
    this.source = loadFigureSource(this.context.analysis, this.report, this.getSelection());
    void this.rebuildPublication();
  }

  private async rebuildPublication(): Promise<void> {
    const annotations = this.getAnnotations();
    const build = (this.source as Promise<FigureSource>).then((source) =>
      buildPublication(source, annotations),
    );
    [this.latestBuild, this.isBuilding] = [build, true];
    this.requestUpdate();
    let [publication, errorMessage]: [Publication?, string?] = [];
    try {
      publication = await build;
    } catch (error) {
      errorMessage =
        (error instanceof ValidationError ? "This is too large to publish. " : "") + (error as Error).message;
    }
    if (this.latestBuild !== build) return;
    if (publication?.stored !== this.publication?.stored) this.heights = undefined;
    [this.publication, this.errorMessage, this.isBuilding] = [publication, errorMessage, false];
  }
}
