// Builds elements without ever parsing markup, so error text stays text and Trusted Types have nothing to refuse.
import { cleanTag } from "../locale.js";
import styles from "../styles.js";
import type { Catalogue } from "../types.js";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The attributes of an element that a page may style with `::part(name)`. */
export const part = (name: string): Record<string, string> => ({ class: name, part: name });

/** The second click of a double click does nothing: it could land on the card that took the place of the first. */
export function button(attributes: Record<string, string>, act: () => unknown, ...content: Node[]): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, ...content);
  made.onclick = ({ detail }) => void ((detail === 0 || detail % 2 === 1) && act());
  return made;
}

/** One path on a grid of 24. */
export function icon(outline: string): SVGElement {
  const make = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

/** Leaves equal text alone, which keeps the user's selection. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Scrolls no further than it must. jsdom cannot scroll. */
export const reveal = (target: Element): void => target.scrollIntoView?.({ block: "nearest" });

export function languageOf(locale: Catalogue | undefined): { lang: string; dir: string } {
  return { lang: cleanTag(locale?.tag ?? "en"), dir: locale?.dir ?? "ltr" };
}

const sheets = new Map<string, CSSStyleSheet>();

/** A constructed sheet needs nothing from `style-src`. */
function sheetOf(text: string): CSSStyleSheet {
  const sheet = sheets.get(text) ?? new CSSStyleSheet();
  if (!sheets.has(text)) sheet.replaceSync(text);
  sheets.set(text, sheet);
  return sheet;
}

/** An element whose content the page's styles cannot reach. */
export function createShadowHost(name: string, content: Node, moreStyles = ""): HTMLElement {
  const host = element("div", { "data-softland": name });
  const root = host.attachShadow({ mode: "open" });
  // jsdom, where apps test, has none.
  root.adoptedStyleSheets &&= [styles, moreStyles].map(sheetOf);
  root.append(content);
  return host;
}
