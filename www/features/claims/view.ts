// Claims view: the input form and each claim's verdict.

import { html, nothing, type TemplateResult } from "lit";
import { renderFileButton } from "../../components/file-button.ts";
import { createSubmitHandler, resolveForecaster } from "../../components/form.ts";
import { renderFixButtons, renderNote } from "../../components/notes.ts";
import { renderPublishButton } from "../../components/publish-button.ts";
import type { CheckedClaim, ClaimVerdict, Report } from "../../generated/engine.js";
import type { ViewContext } from "../../state/context.ts";

export const VERDICT_LABELS: Record<ClaimVerdict, string> = {
  matches: "Matches",
  "matches-under": "Matches another way",
  differs: "Differs",
  consistent: "Can be true",
  impossible: "Impossible",
  unchecked: "Not checked",
};
const CLAIM_NOTE_CODES = ["claims-conflict", "unchecked-figures", "refused-claim"];

export const isClaimNote = ({ code }: { code: string }): boolean => CLAIM_NOTE_CODES.includes(code);

/** `report` is undefined if the claims were rejected. The form is still rendered, for correcting them. */
export function renderClaimsView(report: Report | undefined, context: ViewContext): TemplateResult {
  const standaloneFinding = report?.forecasters.length === 0 && !report.article ? report.finding : undefined;
  return html`
    <section class="claims">
      <div>${context.analysis.isStored ? html`<p>Checking a number needs the file itself.</p>` : renderClaimsForm(report, context)}</div>
      <div aria-live="polite">
        ${report?.claims_summary && html`<h2>${standaloneFinding?.headline ?? report.claims_summary}</h2>`}
        ${standaloneFinding && html`<p class="small">${standaloneFinding.details.join(" ")}</p>`}
        ${report?.notes.filter(isClaimNote).map((note) => renderNote(note, context.updateSpec))}
        ${report && !report.published ? renderImplications(report) : nothing}
        ${report?.claims ? html`<ul>${report.claims.map((claim) => renderClaim(claim, context))}</ul>${renderPublishButton(report, { table: { kind: "claims" } }, "Checked figures")}` : nothing}
      </div>
    </section>
  `;
}

export function renderImplications({ implications }: Report): TemplateResult | undefined {
  return (
    implications &&
    html`<div class="implications">${implications.map((sentence) => html`<p>${sentence}</p>`)}</div>`
  );
}

function renderClaimsForm(
  report: Report | undefined,
  { userSpec, analysis, updateSpec, addFiles }: ViewContext,
): TemplateResult {
  const forecasterPrefix =
    report && report.forecasters.length > 1 ? `${report.forecasters[resolveForecaster(report)]?.name}.` : "";
  const submitClaims = (form: FormData) => {
    const text = String(form.get("claims"));
    updateSpec({ claim: text.trim() ? [text] : undefined });
  };
  return html`
    <h2>Check a published number</h2>
    <form class="stack" @submit=${createSubmitHandler(submitClaims)}>
      <label for="claims">Figures as printed: one to a line, or sentences and tables from the article</label>
      <textarea
        id="claims"
        name="claims"
        rows="6"
        spellcheck="false"
        ?required=${analysis.files.length === 0}
        placeholder=${`${forecasterPrefix}brier = 0.0837\n${forecasterPrefix}skill = 22.9%\n${forecasterPrefix}auroc = .90 [.84, .95]`}
        .value=${userSpec.claim?.join("\n") ?? ""}
      ></textarea>
      <button class="primary">Check</button>
    </form>
    <p class="small">
      Keep every printed digit: 0.20 claims more than 0.2.
      <a href="docs/claims.html" target="_blank">What can be checked</a>
    </p>
    ${report?.forecasters.length && !report.article ? renderFileButton("Add the saved article", addFiles) : nothing}
  `;
}

function renderClaim(
  { claim, verdict, weak, sentence, adopt }: CheckedClaim,
  { updateSpec }: ViewContext,
): TemplateResult {
  return html`
    <li class=${verdict}>
      <p><code>${claim}</code> <strong>${VERDICT_LABELS[verdict]}</strong> ${weak && verdict !== "unchecked" ? html`<span class="badge">Weak</span>` : nothing}</p>
      <p>${sentence}</p>
      ${adopt && renderFixButtons([adopt], updateSpec)}
    </li>
  `;
}
