// Building blocks of the page. Strings become text nodes: nothing is ever parsed as HTML.

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  // Without this, kanji may be drawn in their Chinese forms, and read aloud in the wrong voice.
  if (children.flat().some((child) => typeof child === "string" && /[ぁ-ヿ一-鿿]/.test(child))) node.lang = "ja";
  return node;
}

export const note = (...text) => make("p", { className: "empty" }, ...text);

export const number = (value) => value.toLocaleString("en");

export const rounded = (score) => number(Number(score.toFixed(score >= 100 ? 0 : score >= 10 ? 1 : 2)));

export const searchLink = (term, className = "", text = term) =>
  make("a", { href: `?${new URLSearchParams({ q: term })}`, className: `search ${className}` }, text);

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

/** A document's title, as a link if its address is a web page's. */
export function title({ id, title, url }) {
  const address = url && URL.canParse(url, location.origin) && new URL(url, location.origin);
  const safe = address && ["http:", "https:"].includes(address.protocol);
  return make(safe ? "a" : "span", { className: "title", ...(safe && { href: address }) }, title || id);
}

export function bar(share) {
  const filled = make("span");
  filled.style.width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return make("span", { className: "bar" }, filled);
}
