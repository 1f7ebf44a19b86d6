import { html, nothing, type TemplateResult } from "lit";
import { createChangeHandler } from "../../components/form.ts";
import { DATA_URL_RULE, isDataUrl } from "../../formats/validation.ts";

type FieldLabels = readonly [label: string, placeholder: string];
type ChangeHandler = (value: string) => void;

export function renderTextField(
  [label, placeholder]: FieldLabels,
  value = "",
  maxLength: number,
  onChange: ChangeHandler,
): TemplateResult {
  return html`
    <label class="field">
      ${label} <input placeholder=${placeholder} maxlength=${maxLength} .value=${value} @input=${createChangeHandler(onChange)} />
    </label>
  `;
}

export function renderUrlField(labels: FieldLabels, value: string, onChange: ChangeHandler): TemplateResult {
  const isInvalid = value !== "" && !isDataUrl(value);
  return html`
    ${renderTextField(labels, value, 4000, onChange)}
    ${isInvalid ? html`<p class="small" role="status">This address is not used. ${DATA_URL_RULE}.</p>` : nothing}
  `;
}
