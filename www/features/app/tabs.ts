import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { LightDomElement } from "../../components/light-dom-element.ts";
import type { View } from "./views.ts";

/** Tab bar, with the advanced views in a collapsible second row. */
@customElement("fc-tabs")
export class Tabs extends LightDomElement {
  @property({ attribute: false }) views!: View[];
  @property({ attribute: false }) current?: View;
  @property({ attribute: false }) onSelect!: (view: string) => void;
  @state() private expanded = false;

  /** Expands the second row if a link or history navigation selects an advanced view. */
  override willUpdate(changes: Map<string, unknown>): void {
    if (changes.has("current")) this.expanded = this.current?.advanced ?? false;
  }

  override render(): TemplateResult {
    const renderTab = (view: View) =>
      html`<button aria-current=${view === this.current ? "page" : "false"} @click=${() => this.onSelect(view.id)}>${view.label}</button>`;
    const advancedViews = this.views.filter((view) => view.advanced);
    const moreButton = html`<button aria-expanded=${this.expanded} @click=${this.toggleExpanded}>More</button>`;
    return html`
      <nav class="tabs" aria-label="Views">
        <div>${this.views.filter((view) => !view.advanced).map(renderTab)} ${advancedViews.length > 0 ? moreButton : nothing}</div>
        <div class="in-depth" ?hidden=${!this.expanded}>${advancedViews.map(renderTab)}</div>
      </nav>
    `;
  }

  private toggleExpanded(): void {
    this.expanded = !this.expanded;
  }
}
