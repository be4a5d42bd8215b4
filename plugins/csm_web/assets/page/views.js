// From the API's answers to the contents of each panel.

import { bar, make, marked, note, number, rounded, searchLink, title } from "./nodes.js";

export function examples({ documents, examples }) {
  if (!documents) return note("The index is empty. Fill it with ", make("code", {}, "csm-search add"), ".");
  return make("ul", { className: "chips" }, examples.map((term) => make("li", {}, searchLink(term, "chip"))));
}

export function related(terms, explain) {
  if (!terms.length) return note("None: too few documents hold this query.");
  const best = Math.max(...terms.map(({ score }) => score));
  const row = ({ term, score, documents, pinned }) =>
    make("tr", { onclick: () => explain(term) },
      make("th", { scope: "row" },
        make("button", { ariaHasPopup: "dialog" }, term),
        pinned && make("span", { className: "badge" }, "pinned")),
      make("td", {}, bar(score / best || 0), make("span", { className: "score" }, rounded(score))),
      make("td", {}, number(documents)));
  const headings = ["Term", "Score", "Shared"].map((text) => make("th", { scope: "col" }, text));
  return make("table", { className: "related" },
    make("thead", {}, make("tr", {}, headings)), make("tbody", {}, terms.map(row)));
}

export function hierarchy(tree) {
  if (!tree.broader.length && !tree.narrower.length) {
    return note("No description places this term. Add a glossary with ", make("code", {}, "csm-search describe"), ".");
  }
  const branches = (nodes, side) =>
    nodes.length > 0 && make("ul", { className: "tree" },
      nodes.map((node) => make("li", {}, searchLink(node.term), branches(node[side], side))));
  const part = (heading, side) => tree[side].length > 0 && [make("h3", {}, heading), branches(tree[side], side)];
  return make("div", {}, part("Broader", "broader"), part("Narrower", "narrower"));
}

export function expansion(terms) {
  const added = terms.filter(({ typed }) => !typed);
  if (!added.length) return "No terms added.";
  const shown = added.slice(0, 6).map(({ term, weight, origin }) =>
    make("span", { className: "added", title: `${origin}, weight ${weight.toFixed(2)}` }, term));
  return make("span", {}, "Adds ", shown, added.length > shown.length && `and ${added.length - shown.length} more`);
}

/** With `before`, each hit says how it has moved since that ranking. */
export function hits(found, before) {
  if (!found.length) return note("No documents found.");
  const movement = (id, place) => {
    const was = before.findIndex((hit) => hit.id === id);
    if (was < 0) return make("span", { className: "badge" }, "new");
    const up = was > place;
    return was !== place &&
      make("span", { className: up ? "badge" : "badge down" }, `${up ? "up" : "down"} ${Math.abs(was - place)}`);
  };
  return make("ol", { className: "hits" }, found.map((hit, place) =>
    make("li", {}, title(hit), before && movement(hit.id, place), marked(hit.snippet, hit.marks))));
}

export function evidence(why) {
  const { first, second } = why;
  const inclusion = (wide, narrow, score) =>
    make("li", {}, make("span", {}, make("b", {}, wide), " includes ", make("b", {}, narrow)),
      bar(score / Math.max(why.forward, why.backward) || 0), make("span", { className: "score" }, rounded(score)));
  const tally = (label, count) => make("div", {}, make("dt", {}, label), make("dd", {}, number(count)));
  return make("div", {},
    why.rule && note(why.rule === "pin" ? "This pair is pinned." : "This pair is blocked."),
    make("ul", { className: "inclusions" },
      inclusion(first, second, why.forward), inclusion(second, first, why.backward)),
    make("h3", {}, "Documents"),
    make("dl", { className: "tallies" },
      tally("both", why.both), tally(`only ${first}`, why.only_first),
      tally(`only ${second}`, why.only_second), tally("neither", why.neither)),
    why.passages.length > 0 && [
      make("h3", {}, "Where they meet"),
      make("ul", { className: "passages" },
        why.passages.map((passage) => make("li", {}, title(passage), marked(passage.text, passage.marks)))),
    ],
    searchLink(second, "chip", `Search for ${second}`));
}
