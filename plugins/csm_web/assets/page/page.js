// The page's state is its address: every search is a link, and Back works.

import { neighbourhood } from "./neighbourhood.js";
import { make, number } from "./nodes.js";
import * as views from "./views.js";

const byId = (id) => document.getElementById(id);
let searching = new AbortController();
let explaining = new AbortController();

async function ask(name, parameters, signal) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`, { signal });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `the server answered ${response.status}`);
}

/** Fill a panel when its content arrives, unless a newer request has taken over. */
async function fill(id, signal, content) {
  const panel = byId(id);
  panel.ariaBusy = true;
  const node = await content.catch((error) =>
    make("p", { className: "empty failure", role: "alert" }, `Could not load this: ${error.message}`));
  if (signal.aborted) return;
  panel.replaceChildren(node);
  panel.ariaBusy = false;
}

function explain(q, other) {
  explaining.abort();
  const { signal } = (explaining = new AbortController());
  byId("why-title").replaceChildren(make("span", {}, q), " and ", make("span", {}, other));
  byId("evidence").replaceChildren();
  byId("why").showModal();
  fill("evidence", signal, ask("why", { q, other }, signal).then(views.evidence));
}

async function show() {
  const q = (new URLSearchParams(location.search).get("q") ?? "").trim();
  searching.abort();
  const { signal } = (searching = new AbortController());
  byId("q").value = q;
  byId("why").close();
  byId("start").hidden = Boolean(q);
  byId("results").hidden = !q;
  document.title = q ? `${q} · csm-search` : "csm-search";
  if (!q) return;

  const get = (name, more) => ask(name, { q, ...more }, signal);
  const why = (term) => explain(q, term);
  const plain = get("search");
  const both = Promise.all([get("search", { expand: true }), plain]);
  await Promise.all([
    fill("related", signal, get("related").then((terms) => views.related(terms, why))),
    fill("plain", signal, plain.then((found) => views.hits(found))),
    fill("expanded", signal, both.then(([found, before]) => views.hits(found, before))),
    fill("expansion", signal, get("expand").then(views.expansion)),
    fill("hierarchy", signal, get("tree").then(views.hierarchy)),
    fill("neighbourhood", signal, get("neighbourhood").then((around) => neighbourhood(q, around, why))),
  ]);
  if (!signal.aborted) byId("status").textContent = `Showing results for ${q}`;
}

function go(address) {
  history.pushState(null, "", address);
  scrollTo(0, 0);
  show();
}

byId("q").form.addEventListener("submit", (event) => {
  event.preventDefault();
  go(`?${new URLSearchParams({ q: byId("q").value })}`);
});
addEventListener("click", (event) => {
  if (event.target === byId("why")) byId("why").close();
  const link = event.target.closest("a.search");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", show);

byId("embed").textContent =
  `<script src="${new URL("csm-related.js", location.href)}" defer></script>\n` +
  `<csm-related for="id-of-your-search-box"></csm-related>`;
fill("examples", new AbortController().signal, ask("overview", {}).then((overview) => {
  byId("size").textContent = `${number(overview.documents)} document${overview.documents === 1 ? "" : "s"}`;
  return views.examples(overview);
}));
show();
