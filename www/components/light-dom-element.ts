import { LitElement } from "lit";

/** An element without a shadow root, so that global styles and label associations apply to its content. */
export class LightDomElement extends LitElement {
  override createRenderRoot(): HTMLElement {
    return this;
  }
}
