// Fills the page from its address.

import { addressOf, filters, narrowedBy, query } from "./address.js";
import { neighbourhood } from "./neighbourhood.js";
import { byId, make, number } from "./nodes.js";
import * as rules from "./rules.js";
import { ask, fill, wait } from "./server.js";
import * as views from "./views.js";
import * as walk from "./walk.js";

let searching = new AbortController();
let explaining = new AbortController();
let understood = Promise.resolve("");

const inScope = (name, parameters, signal) => ask(name, [...Object.entries(parameters), ...filters()], { signal });

function explain(q, other) {
  explaining.abort();
  const { signal } = (explaining = new AbortController());
  byId("why-title").replaceChildren(make("span", {}, q), " and ", make("span", {}, other));
  byId("evidence").replaceChildren();
  byId("why").showModal();
  fill("evidence", signal, inScope("why", { q, other }, signal).then(views.evidence));
}

async function showOverview(signal) {
  const overview = await inScope("overview", {}, signal).catch(() => null);
  if (signal.aborted) return;
  byId("size").textContent = overview ? `${number(overview.documents)} document${overview.documents === 1 ? "" : "s"}` : "";
  byId("fields").replaceChildren(views.fields(overview?.fields ?? {}));
  if (overview) await rules.load(overview.editable);
  return overview;
}

async function showResults(q, overview, signal) {
  const get = (name, more) => inScope(name, { q, ...more }, signal);
  const reading = get("interpret");
  // A rule is about the query as it was understood, not about a slip in it.
  understood = reading.then(({ text }) => text, () => q);
  for (const panel of document.querySelectorAll("#results div[id]")) wait(panel);
  const text = await understood;
  if (signal.aborted) return;
  const told = Promise.all([reading, get("synonyms"), get("why", { other: text, limit: 0 }), overview]);
  const why = (term) => explain(text, term);
  const plain = get("search");
  const both = Promise.all([get("search", { expand: true }), plain]);
  const guesses = () => fill("related", signal, get("related", { min_confidence: 0 }).then((terms) => views.related(text, terms, why)));
  const came = await Promise.all([
    fill("reading", signal, told.then(([read, synonyms, itself]) => views.reading(read, synonyms, itself.rule === "block"))),
    fill("related", signal, get("related").then((terms) => views.related(text, terms, why, guesses))),
    fill("plain", signal, plain.then((found) => views.hits(found))),
    fill("expanded", signal, both.then(([found, before]) => views.hits(found, before))),
    fill("expansion", signal, get("expand").then(views.expansion)),
    fill("hierarchy", signal, get("tree", { q: text }).then((tree) => views.hierarchy(tree, (side) => get(side, { q: text, limit: 100 })))),
    fill("neighbourhood", signal, get("neighbourhood").then((around) => neighbourhood(text, around, why))),
  ]);
  if (!signal.aborted) byId("status").textContent = came.every(Boolean) ? `Showing results for ${text}` : `Could not load all results for ${q}`;
}

async function show() {
  rules.takeKey();
  const q = query();
  searching.abort();
  const { signal } = (searching = new AbortController());
  byId("q").value = q;
  byId("why").close();
  byId("filters").close();
  byId("start").hidden = Boolean(q);
  byId("results").hidden = !q;
  byId("status").textContent = "";
  byId("in-force").replaceChildren(...views.inForce(q, filters()));
  byId("walk").replaceChildren(...walk.steps(q));
  document.title = q ? `${q} · csm-search` : "csm-search";
  const overview = showOverview(signal);
  if (q) await showResults(q, overview, signal);
  else await fill("examples", signal, Promise.all([inScope("examples", {}, signal), overview]).then((both) => views.examples(...both)));
}

function go(address) {
  if (new URL(address, location.href).search !== location.search) history.pushState(null, "", address);
  byId("change").replaceChildren();
  scrollTo(0, 0);
  show();
}

const onSubmit = (form, listener) => form.addEventListener("submit", (event) => {
  event.preventDefault();
  listener(new FormData(form), form);
});

onSubmit(byId("q").form, (given) => go(addressOf(given.get("q").trim())));
onSubmit(byId("filter-form"), (given, form) => {
  go(narrowedBy([...given].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value)));
  form.reset();
});
onSubmit(byId("queries"), () => {
  walk.save(byId("query-list").value);
  document.activeElement.blur();
  go(addressOf(walk.queries()[0]));
});
onSubmit(byId("pin-another"), async (_, form) => {
  if (await rules.change({ action: "pin", term: await understood, other: byId("to-pin").value.trim() })) form.reset();
});
onSubmit(byId("new-rule"), async (given, form) => {
  if (await rules.change(Object.fromEntries(given))) form.reset();
});
byId("open-filters").onclick = () => byId("filters").showModal();
byId("open-rules").onclick = () => byId("rules").showModal();
byId("download").onclick = rules.download;
addEventListener("click", (event) => {
  if (event.target instanceof HTMLDialogElement) event.target.close();
  const link = event.target.closest("a.search");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", show);
addEventListener("csm-changed", async () => {
  const row = walk.focusedRow();
  await show();
  if (row >= 0 && document.activeElement === document.body) walk.focusRow(row);
});

byId("query-list").value = walk.saved();
byId("embed").textContent =
  `<script src="${new URL("csm-related.js", location.href)}" async></script>\n` +
  `<csm-related for="id-of-your-search-box"></csm-related>`;
show();
