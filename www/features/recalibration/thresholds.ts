import { html, type TemplateResult } from "lit";
import type { ViewContext } from "../../state/context.ts";
import { createNumberControl } from "../settings/controls.ts";
import type { Field } from "../settings/fields.ts";
import { renderSetting } from "../settings/panel.ts";

const renderIntegerControl = createNumberControl(0, 1e9);
const renderFractionControl = createNumberControl(0, 1, "any");

const THRESHOLD_FIELDS: Field[] = [
  {
    key: "fit_share",
    label: "Share of rows to fit on first",
    renderControl: createNumberControl(0.05, 0.95, "any"),
  },
  { key: "isotonic_rows", label: "Fewest rows for an isotonic map", renderControl: renderIntegerControl },
  { key: "logistic_rows", label: "Fewest rows for a Platt or beta map", renderControl: renderIntegerControl },
  { key: "period_rows", label: "Fewest rows in an informative period", renderControl: renderIntegerControl },
  { key: "favourite", label: "A favourite is a forecast above", renderControl: renderFractionControl },
  {
    key: "established_periods",
    label: "Periods needed to establish a map",
    renderControl: renderIntegerControl,
  },
  { key: "band_rows", label: "Fewest rows in a certified bin", renderControl: renderIntegerControl },
  { key: "band_gap", label: "Largest gap in a certified bin", renderControl: renderFractionControl },
  { key: "refuse_under", label: "Refuse with fewer outcomes than", renderControl: renderIntegerControl },
  {
    key: "provisional_under",
    label: "Provisional with fewer outcomes than",
    renderControl: renderIntegerControl,
  },
];

export function renderThresholdSettings(context: ViewContext): TemplateResult {
  return html`
    <details class="thresholds">
      <summary>The audit’s thresholds</summary>
      <div>${THRESHOLD_FIELDS.map((field) => renderSetting(field, context))}</div>
    </details>
  `;
}
