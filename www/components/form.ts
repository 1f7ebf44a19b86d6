import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { MAX_COLOR_COUNT } from "../formats/embed-options.ts";
import type { Report } from "../generated/engine.js";

/** The value and label of an <option>. */
export type SelectOption = readonly [value: string, label: string];

export const toOptions = (values: readonly string[]): SelectOption[] => values.map((value) => [value, value]);

export const toForecasterOptions = (forecasters: Report["forecasters"]): SelectOption[] =>
  forecasters.map(({ name, label }) => [name, label || name]);

export function renderOptions(options: readonly SelectOption[], selectedValue?: string): TemplateResult[] {
  return options.map(
    ([value, label]) =>
      html`<option value=${value} .selected=${live(value === selectedValue)}>${label}</option>`,
  );
}

/** Returns a `change` listener that passes the control's value to `onChange`. */
export function createChangeHandler(onChange: (value: string) => void): (event: Event) => void {
  return (event) => onChange((event.target as HTMLInputElement).value);
}

/** Returns a `submit` listener that passes the form data to `onSubmit`. */
export function createSubmitHandler(onSubmit: (form: FormData) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    onSubmit(new FormData(event.target as HTMLFormElement));
  };
}

export function renderSelect(
  label: string,
  options: readonly SelectOption[],
  selectedValue: string,
  onChange: (value: string) => void,
): TemplateResult {
  return html`<label class="inline">${label} <select @change=${createChangeHandler(onChange)}>${renderOptions(options, selectedValue)}</select></label>`;
}

/** Returns `selectedIndex` if `report` has that forecaster, and otherwise the one to show first. */
export function resolveForecaster({ forecasters, finding }: Report, selectedIndex?: number): number {
  if (selectedIndex !== undefined && selectedIndex < forecasters.length) return selectedIndex;
  // In a large field, the first by name would be an arbitrary default.
  return forecasters.length > MAX_COLOR_COUNT ? (finding.subject?.forecaster ?? 0) : 0;
}

/** Renders a select of forecaster indices, or `undefined` if there are fewer than two forecasters. */
export function renderForecasterSelect(
  { forecasters }: Report,
  selectedIndex: number,
  onChange: (index: number) => void,
): TemplateResult | undefined {
  if (forecasters.length < 2) return undefined;
  const options = forecasters.map(({ name, label }, index): SelectOption => [String(index), label || name]);
  return html`<div class="actions">${renderSelect("Forecaster", options, String(selectedIndex), (index) => onChange(Number(index)))}</div>`;
}
