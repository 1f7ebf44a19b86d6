import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Spec, UnmatchedValues } from "../generated/engine.js";
import { createSubmitHandler } from "./form.ts";

/** Lists a join's unmatched key values side by side, in a form that adds the chosen pairs to `join_pair`. */
export function renderValuePairing(
  values: UnmatchedValues,
  onChange: (changes: Spec) => void,
): TemplateResult {
  const { left, right, pairs } = values;
  const submitPairs = (form: FormData) => {
    const counterparts = form.getAll("counterpart");
    const newPairs = left.flatMap(({ value }, index) =>
      counterparts[index] ? [`${value}=${counterparts[index]}`] : [],
    );
    if (newPairs.length > 0) onChange({ join_pair: [...pairs, ...newPairs] });
  };
  const rows = left.map(
    ({ value, suggestion }) => html`
      <label>
        <span>${value}</span>
        <select name="counterpart" aria-label="Pair ${value} with">
          <option value="">No match</option>
          ${right.map((candidate) => html`<option value=${candidate} ?selected=${candidate === suggestion}>${candidate}</option>`)}
        </select>
      </label>
    `,
  );
  // The selects keep the user's choices between renders, so new values need a new form.
  return html`${keyed(
    JSON.stringify(values),
    html`
      <form class="value-pairing" aria-label="Pair unmatched values" @submit=${createSubmitHandler(submitPairs)}>
        <p><strong>In the first file</strong> <strong>In the second</strong></p>
        <div class="rows">${rows}</div>
        <div class="actions"><button class="primary">Pair these</button></div>
      </form>
    `,
  )}`;
}
