import { html, type TemplateResult } from "lit";

export function renderFileButton(
  label: string,
  onFiles: (files: File[]) => void,
  className = "",
): TemplateResult {
  const handleChange = (event: Event) => {
    const input = event.target as HTMLInputElement;
    onFiles([...(input.files ?? [])]);
    // Resets the input, so that selecting the same file again fires `change`.
    input.value = "";
  };
  return html`
    <label class="button ${className}">${label}<input class="visually-hidden" type="file" multiple @change=${handleChange} /></label>
  `;
}
