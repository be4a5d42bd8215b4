// Building blocks of the page. Strings become text nodes: nothing is ever parsed as HTML.

import { addressOf } from "./address.js";

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  // Without this, kanji may be drawn in their Chinese forms, and read aloud in the wrong voice.
  if (children.flat(Infinity).some((child) => typeof child === "string" && /[ぁ-ヿ一-鿿]/.test(child))) node.lang = "ja";
  return node;
}

export const note = (...text) => make("p", { className: "empty" }, ...text);

export const button = (text, onclick, ariaLabel = null, className = "") =>
  make("button", { type: "button", className: `small ${className}`, onclick, ariaLabel }, text);

export const number = (value) => value.toLocaleString("en");

export const rounded = (score) => number(Number(score.toFixed(score >= 100 ? 0 : score >= 10 ? 1 : 2)));

export const searchLink = (term, className = "", text = term) =>
  make("a", { href: addressOf(term), className: `search ${className}` }, text);

/** The text with <mark> around each span. Spans count code points, where JavaScript counts UTF-16 units. */
export function marked(text, marks) {
  const points = [...text];
  const pieces = [];
  let done = 0;
  for (const [start, end] of marks) {
    pieces.push(points.slice(done, start).join(""), make("mark", {}, points.slice(start, end).join("")));
    done = end;
  }
  return make("p", { className: "snippet" }, pieces, points.slice(done).join(""));
}

/** A document's title, as a link if its address leads to a web page from here. */
export function title({ id, title, url }) {
  // A path belongs to the site. That is this origin only where the page is mounted inside the site.
  const base = url.startsWith("/") && location.pathname !== "/" ? location.origin : undefined;
  const address = URL.canParse(url, base) && new URL(url, base);
  if (address && /^https?:$/.test(address.protocol)) return make("a", { className: "title", href: address }, title || id);
  return [make("span", { className: "title" }, title || id), url && !address && make("span", { className: "note path" }, url)];
}

export function bar(share) {
  const filled = make("span");
  filled.style.width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return make("span", { className: "bar" }, filled);
}
