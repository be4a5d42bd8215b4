// From the API's answers to the contents of each panel.

import { addressOf, narrowedBy } from "./address.js";
import { bar, button, make, marked, note, number, rounded, searchLink, title } from "./nodes.js";
import { about, change } from "./rules.js";

const BRANCHES = 8;
const MOST_LINKS = 100;
const CHANGES = { alias: "your alias", reading: "by its reading", spelling: "another spelling", typo: "a typing slip" };

const chips = (links) => make("ul", { className: "chips" }, links.map((link) => make("li", {}, link)));

const added = (terms) => terms.map((term) => make("span", { className: "added" }, term));

const figures = (headings, rows) => make("table", { className: "figures" },
  make("thead", {}, make("tr", {}, headings.map((text) => make("th", { scope: "col" }, text)))),
  make("tbody", {}, rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), cells.map((cell) => make("td", {}, cell))))));

export function examples(terms, overview) {
  if (overview?.documents === 0) {
    return note("There are no documents. Widen any filter, or fill the index with ", make("code", {}, "csm-search add"), ".");
  }
  return chips(terms.map((term) => searchLink(term, "chip")));
}

export const fields = (found) => make("div", {}, Object.entries(found).map(([name, values]) => [
  make("h3", {}, name),
  chips(Object.entries(values).sort(([, one], [, other]) => other - one).map(([value, documents]) =>
    make("a", { href: narrowedBy([["where", `${name}=${value}`]]), className: "search chip" },
      `${value} `, make("span", { className: "note" }, number(documents))))),
]));

export const inForce = (q, filters) => filters.map((filter) => {
  const text = filter[0] === "where" ? filter[1] : filter.join(" ");
  const href = addressOf(q, filters.filter((other) => other !== filter));
  return make("li", {}, make("a", { href, className: "search chip", ariaLabel: `Remove the filter ${text}` }, `${text} ×`));
});

export function reading({ typed, text, changes }, synonyms, isBlocked) {
  const how = changes.map((each) => `${each.typed} → ${each.term}: ${CHANGES[each.kind] ?? each.kind}`).join("; ");
  return make("div", {},
    changes.length > 0 && make("p", {}, "Showing terms for ", make("b", {}, text), " ", make("span", { className: "note" }, `(${how})`)),
    isBlocked && make("p", { className: "notice" }, make("b", {}, text), " is blocked: it is never offered for another query."),
    synonyms.length > 0 && make("p", {}, "Synonyms: ", synonyms.map(({ term, kind }) =>
      [searchLink(term), " ", make("span", { className: "note" }, `(${kind}) `)])),
    about(typed, text));
}

/** The buttons that correct a pair. `rule` is what holds for it now. */
function corrections(q, term, rule, everywhere) {
  const pair = (action) => ({ action, term: q, other: term });
  const pin = rule === "pin" ? "Unpin" : "Pin";
  return [
    button(pin, () => change(pair("pin"), rule === "pin"), `${pin} ${term}`, "pin"),
    button("Block", () => change(pair("block")), `Block ${term} for ${q}`, "block"),
    button(everywhere, () => change({ action: "block", term }), `Block ${term} everywhere`, "block-everywhere wide"),
  ];
}

/** With `showGuesses`, an empty list offers the terms that fell below the cut. */
export function related(q, terms, explain, showGuesses) {
  if (!terms.length && !showGuesses) return note("None: too few documents hold this query.");
  if (!terms.length) return note("None is sure enough to show to a visitor. ", button("Show the guesses", showGuesses));
  const row = ({ term, score, documents, pinned, confidence }) =>
    make("tr", {},
      make("th", { scope: "row" }, make("button", { className: "term", ariaHasPopup: "dialog", onclick: () => explain(term) }, term)),
      make("td", {}, pinned
        ? make("span", { className: "badge" }, "pinned")
        : [bar(confidence), make("span", { className: "score" }, confidence.toFixed(2))]),
      make("td", { title: `CSM ${rounded(score)}` }, number(documents)),
      make("td", {}, make("div", { className: "actions" }, corrections(q, term, pinned && "pin", "Everywhere"))));
  const headings = ["Term", "Confidence", "Shared", make("span", { className: "unseen" }, "Corrections")];
  return make("table", { className: "related" },
    !showGuesses && make("caption", { className: "note" }, "Guesses: visitors see only those that you pin."),
    make("thead", {}, make("tr", {}, headings.map((text) => make("th", { scope: "col" }, text)))),
    make("tbody", {}, terms.map(row)));
}

/** `all(side)` fetches the whole of a side, for which the tree has no room. */
export function hierarchy(tree, all) {
  if (!tree.broader.length && !tree.narrower.length) {
    return note("No description places this term. Add a glossary with ", make("code", {}, "csm-search describe"), ".");
  }
  const list = (items) => make("ul", { className: "tree" }, items.map((item) => make("li", {}, item)));
  const showAll = (side) => async ({ target }) => {
    const found = await all(side).catch(() => null);
    if (!found) return (target.textContent = "Could not load them. Try again");
    const links = found.map(({ term }) => searchLink(term));
    target.closest("ul").replaceWith(list([...links, ...(found.length < MOST_LINKS ? [] : [`The first ${MOST_LINKS} are shown.`])]));
    links[BRANCHES]?.focus();
  };
  const branches = (node, side) => {
    const items = node[side].slice(0, BRANCHES).map((next) => [searchLink(next.term), branches(next, side)]);
    if (node[side].length > BRANCHES) items.push(node === tree ? button("Show all", showAll(side)) : searchLink(node.term, "note", "more…"));
    return items.length > 0 && list(items);
  };
  const part = (heading, side) => tree[side].length > 0 && [make("h3", {}, heading), branches(tree, side)];
  return make("div", {}, part("Broader", "broader"), part("Narrower", "narrower"));
}

export function expansion(terms) {
  if (!terms.length) return "No terms added.";
  const others = terms.filter(({ typed }) => !typed).map(({ term }) => term);
  const origin = ({ origin, typed, stands_for }) => origin + (typed ? ", typed" : stands_for ? `, stands for ${stands_for}` : "");
  return make("details", {},
    make("summary", {}, others.length ? "Adds " : "Adds weight to the typed words", added(others.slice(0, 6)),
      others.length > 6 && `and ${others.length - 6} more`),
    figures(["Term", "Origin", "Weight"], terms.map((each) => [searchLink(each.term), origin(each), each.weight.toFixed(3)])));
}

/** With `before`, each hit says how it has moved since that ranking, and by which terms. */
export function hits(found, before) {
  if (!found.length) return note("No documents found.");
  const places = new Map(before?.map(({ id }, place) => [id, place]));
  const placeBefore = ({ id }) => places.get(id) ?? Infinity;
  const movement = (hit, place) => {
    const was = placeBefore(hit);
    if (was === place) return [];
    const isUp = was > place;
    const passing = found.slice(0, place).filter((other) => placeBefore(other) > was);
    const theirs = [...new Set(passing.flatMap(({ shared }) => shared))];
    const lacking = theirs.filter((term) => !hit.shared.includes(term));
    const terms = isUp ? hit.shared : lacking.length ? lacking : theirs;
    return [
      make("span", { className: isUp ? "badge" : "badge down" }, was === Infinity ? "new" : `${isUp ? "up" : "down"} ${Math.abs(was - place)}`),
      make("p", { className: "reason" }, terms.length
        ? [isUp ? "Lifted by " : "Passed by hits with ", added(terms.slice(0, 4))]
        : "Moved by no added term: by similar hits, or by the typed words' new weights"),
    ];
  };
  return make("ol", { className: "hits" }, found.map((hit, place) =>
    make("li", {}, title(hit), before && movement(hit, place), marked(hit.snippet, hit.marks))));
}

export function evidence(why) {
  const { first, second, sentences } = why;
  const inclusion = (wide, narrow, score) =>
    make("li", {}, make("span", {}, make("b", {}, wide), " includes ", make("b", {}, narrow)),
      bar(score > 0 ? score / Math.max(why.forward, why.backward) : 0), make("span", { className: "score" }, rounded(score)));
  const labels = { both: "Both", only_first: `Only ${first}`, only_second: `Only ${second}`, neither: "Neither" };
  return make("div", {},
    why.rule && make("p", { className: "notice" }, why.rule === "pin" ? "This pair is pinned." : "This pair is blocked."),
    why.both
      ? make("ul", { className: "inclusions" }, inclusion(first, second, why.forward), inclusion(second, first, why.backward))
      : note("No document holds both."),
    figures(["", "Documents", "Sentences"],
      Object.entries(labels).map(([name, label]) => [label, number(why[name]), number(sentences[name])])),
    make("p", { className: "note" }, `The bars are the CSM over documents. Over sentences, the correlation is ${sentences.correlation.toFixed(3)}.`),
    why.passages.length > 0 && [
      make("h3", {}, "Where they meet"),
      make("ul", { className: "passages" },
        why.passages.map((passage) => make("li", {}, title(passage), marked(passage.text, passage.marks)))),
    ],
    make("div", { className: "actions" },
      searchLink(second, "chip", `Search for ${second}`), corrections(first, second, why.rule, "Block everywhere")));
}
