import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { renderErrorContent, renderInputError } from "../../components/input-error.ts";
import { LightDomElement } from "../../components/light-dom-element.ts";
import type { InputError, Report } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";
import "../../components/table-export.ts";
import type { RejectedChange } from "../../state/rejected-change.ts";
import { renderGroupPicker } from "../breakdown/group-picker.ts";
import { renderRoleReset } from "../claims/column-roles.ts";
import { renderClaimsView } from "../claims/view.ts";
import { renderFileHelp } from "../data/file-help.ts";
import { renderFocusNotice } from "../report/leaderboard.ts";
import { FIELDS } from "../settings/fields.ts";
import { renderFileList } from "../settings/file-list.ts";
import { renderSettingsPanel } from "../settings/panel.ts";
import { renderSpecSummary } from "../settings/summary.ts";
import { renderNotice } from "./file-notices.ts";
import { getAvailableViews, getReportBasis, needsRows, type View } from "./views.ts";
import "../data/preview.ts";
import "../data/prompt.ts";
import { renderUnloadButton } from "../recalibration/map-files.ts";
import "../recalibration/mapped-rows.ts";
import type { Analysis, Progress } from "../../state/analysis.ts";
import type { Session } from "../../state/session.ts";
import { renderLinkedFigure } from "./link-notices.ts";
import { renderStoredReportNotice } from "./stored-report.ts";
import "./tabs.ts";

const isColumnPrompt = (error?: InputError) => error?.choices.some(({ columns }) => columns?.length) ?? false;

/** Whether a saved map is applied to a file that has no outcomes, which is not an error. */
const isApplyingMap = (analysis?: Analysis) =>
  analysis?.inputError?.key === "outcome" && analysis.completedSpec?.map != null;

/** Screen for one set of files: the settings, then the current view or the input error. */
@customElement("fc-workspace")
export class Workspace extends LightDomElement {
  @property({ attribute: false, hasChanged: () => true }) session!: Session;
  @state() private settingsOpen = false;
  private lastInputError?: InputError;

  /** Opens the settings panel once for each input error that only a setting can resolve. */
  override willUpdate(): void {
    const inputError = this.session.analysis?.inputError;
    const isSetting = FIELDS.some(({ key }) => key === inputError?.key);
    if (isSetting && !isColumnPrompt(inputError) && inputError !== this.lastInputError)
      this.settingsOpen = !isApplyingMap(this.session.analysis);
    this.lastInputError = inputError;
  }

  override render(): TemplateResult | undefined {
    const { analysis, entry } = this.session;
    if (!analysis || !entry) return undefined;
    const { report, inputError, progress, rejectedChange } = analysis;
    const shownProgress = progress ?? analysis.exportProgress;
    const context = this.createContext(analysis);
    const hasClaimError = inputError?.key === "claim";
    const hasGroupError = inputError?.key === "by";
    const hasRows = report ? getReportBasis(report) === "rows" : analysis.files.length > 0;
    const hasSettings = hasRows && (analysis.columns.length > 0 || inputError?.key !== undefined);
    const settingsVisible = this.settingsOpen && hasSettings;
    return html`
      <div class="source">
        <h1 tabindex="-1">${entry.names.join(", ") || "Published figures"}</h1>
        ${entry.example && html`<span class="badge">Simulated data</span>`}
        ${hasSettings ? this.renderSummaryLine(context, settingsVisible) : nothing}
      </div>
      ${this.session.notice && renderNotice(this.session.notice)}
      <div class="progress" role="status">${shownProgress && this.renderProgress(shownProgress, !analysis.completedSpec)}</div>
      <div class="workspace">
        ${settingsVisible ? renderSettingsPanel(context, this.session) : nothing}
        <div class="results" data-source=${entry.names.join(", ")} aria-busy=${progress !== undefined}>
          ${renderLinkedFigure(this.session)} ${renderStoredReportNotice(this.session)}
          ${renderFocusNotice(context)}
          ${rejectedChange && this.renderRejectedChange(rejectedChange, context, settingsVisible)}
          ${report && this.renderViews(report, context)}
          ${hasGroupError ? renderGroupPicker(context) : nothing}
          ${isApplyingMap(analysis) ? html`<fc-mapped-rows .context=${context}></fc-mapped-rows>` : inputError && this.renderError(inputError, context, settingsVisible)}
          ${inputError && context.userSpec.map ? renderUnloadButton(context) : nothing}
          ${inputError && renderRoleReset(context)}
          ${hasClaimError ? renderClaimsView(undefined, context) : nothing}
          ${inputError && analysis.columns.length > 0 ? html`<fc-preview .context=${context}></fc-preview>` : nothing}
        </div>
      </div>
      <p class="visually-hidden" role="status">${report?.finding.headline}</p>
    `;
  }

  override firstUpdated(): void {
    scrollTo(0, 0);
    this.querySelector("h1")?.focus();
  }

  private createContext(analysis: Analysis): ViewContext {
    const userSpec = this.session.entry?.spec ?? {};
    const resolved = analysis.report?.spec ?? analysis.inputError?.spec;
    const isCurrent = !analysis.progress && !analysis.rejectedChange;
    return {
      analysis,
      simulated: this.session.entry?.example !== undefined,
      userSpec,
      spec: analysis.report && isCurrent ? analysis.report.spec : { ...resolved, ...userSpec },
      updateSpec: (changes) => this.session.updateSpec(changes),
      addFiles: (files) => this.session.addFiles(files),
      showView: (view, changes = {}) => this.session.updateSpec(changes, view),
    };
  }

  private renderError(error: InputError, context: ViewContext, settingsVisible: boolean): TemplateResult {
    const footer = html`${renderFileHelp(error, this.session)} ${settingsVisible ? nothing : renderFileList(this.session)}`;
    return html`
      ${isColumnPrompt(error) ? html`<fc-prompt .inputError=${error} .context=${context} .footer=${footer}></fc-prompt>` : renderInputError(error, context.updateSpec, footer)}
      ${error.key === "outcome" ? html`<fc-map-files .context=${context}></fc-map-files>` : nothing}
    `;
  }

  /** Marks the report as that of the previous settings. Includes the error unless its control shows it. */
  private renderRejectedChange(
    { key, error }: RejectedChange,
    context: ViewContext,
    settingsVisible: boolean,
  ): TemplateResult {
    const field = FIELDS.find((candidate) => candidate.key === key);
    const isAtControl = settingsVisible && field && (field.isAvailable?.(context) ?? true);
    const undoButton = html`<button class="link" @click=${() => this.session.undoRejectedChange()}>Undo it</button>`;
    return html`
      <div class="note warning rejected" role=${isAtControl ? "status" : "alert"}>
        ${key && html`<p><b>${field ? `The change to “${field.label}”` : "That change"} was not applied.</b> The figures below are from before it. ${undoButton}</p>`}
        ${isAtControl ? nothing : renderErrorContent(error, context.updateSpec)}
      </div>
    `;
  }

  private renderSummaryLine(context: ViewContext, settingsVisible: boolean): TemplateResult {
    const toggleSettings = () => {
      this.settingsOpen = !settingsVisible;
    };
    return html`
      <p class="reading">
        ${renderSpecSummary(context)}
        <button class="link" aria-expanded=${settingsVisible} @click=${toggleSettings}>How this was read</button>
      </p>
    `;
  }

  private renderProgress({ label, fraction }: Progress, isFirstLoad: boolean): TemplateResult {
    const bar = fraction
      ? html`<progress aria-label=${label} value=${fraction}></progress>`
      : html`<progress aria-label=${label}></progress>`;
    return html`
      <div class=${isFirstLoad ? "first" : "later"}>
        <span>${label}…</span> ${bar} <button @click=${() => this.session.cancelAnalysis()}>Cancel</button>
      </div>
    `;
  }

  private renderViews(report: Report, context: ViewContext): TemplateResult {
    const isComputed = (view?: View) =>
      (view?.requiredSections ?? []).every((section) => report.spec.views?.includes(section));
    const { isStored } = context.analysis;
    const availableViews = getAvailableViews(report).filter(
      (view) => !isStored || (isComputed(view) && !needsRows(view, report)),
    );
    const current = availableViews.find((view) => view.id === this.session.entry?.view) ?? availableViews[0];
    return html`
      <fc-tabs .views=${availableViews} .current=${current} .onSelect=${context.showView}></fc-tabs>
      <div class="view" ?data-stored=${isStored}>${isComputed(current) ? current?.render(report, context) : nothing}</div>
    `;
  }
}
