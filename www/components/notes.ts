import { html, nothing, type TemplateResult } from "lit";
import type { Note, Spec, SuggestedFix } from "../generated/engine.js";
import { renderValuePairing } from "./value-pairing.ts";

export function renderFixButtons(
  fixes: SuggestedFix[],
  onChange: (changes: Spec) => void,
): TemplateResult | undefined {
  if (fixes.length === 0) return undefined;
  return html`
    <div class="actions">
      ${fixes.map(({ label, spec }) => html`<button @click=${() => onChange(spec)}>${label}</button>`)}
    </div>
  `;
}

export function renderNote(
  { severity, message, evidence }: Note,
  onChange: (changes: Spec) => void,
): TemplateResult {
  const { lines = [], examples = [], remedies = [], unmatched_values } = evidence;
  const evidenceDetails = html`
    <details>
      <summary>Examples</summary>
      ${lines.length > 0 ? html`<p>Line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}</p>` : nothing}
      ${examples.map((example) => html`<p>${example}</p>`)}
    </details>
  `;
  return html`
    <div class="note ${severity}">
      <p>${severity === "warning" ? html`<span class="visually-hidden">Warning:</span>` : nothing} ${message}</p>
      ${lines.length + examples.length > 0 ? evidenceDetails : nothing}
      ${unmatched_values ? renderValuePairing(unmatched_values, onChange) : renderFixButtons(remedies, onChange)}
    </div>
  `;
}
