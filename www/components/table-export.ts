import type { TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { downloadFile } from "./download.ts";
import { buildFileName, renderSaveButton } from "./file-export.ts";
import { LightDomElement } from "./light-dom-element.ts";

/** CSV download button of a table. */
@customElement("fc-save-table")
export class TableExport extends LightDomElement {
  @property() name = "";
  @property({ attribute: false }) exportCsv!: () => BlobPart | Promise<BlobPart | undefined>;

  override render(): TemplateResult {
    return renderSaveButton("CSV", this.name, () => this.saveCsv());
  }

  private async saveCsv(): Promise<void> {
    const csv = await this.exportCsv();
    if (csv !== undefined) downloadFile(buildFileName(this.name, "csv"), csv, "text/csv");
  }
}
