// Corrections. With `serve --edit` a click makes the rule; without, it gives the command that does.

import { button, byId, make, note } from "./nodes.js";
import { ask, send } from "./server.js";

const KEY = `csm-key ${location.pathname}`;
const signed = () => ({ headers: { "x-csm-key": localStorage.getItem(KEY) ?? "" } });
const made = [];
let editing = false;
let rules = [];

/** Take the key out of the address, where `serve --edit` put it. */
export function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  localStorage.setItem(KEY, key);
  history.replaceState(null, "", location.pathname + location.search);
}

/** Learn whether this page may edit, and the rules if so. */
export async function load(editable) {
  const listed = editable && (await ask("rules", {}, signed()).catch(() => null));
  editing = Boolean(listed);
  byId("locked").hidden = editing || !editable;
  byId("open-rules").hidden = !editing;
  rules = listed || [];
  byId("rule-list").replaceChildren(rules.length ? list(rules) : note("There are no rules yet."));
}

const wording = ({ action, term, other }) => ({
  pin: `${term} and ${other} are pinned`,
  block: other ? `${term} and ${other} are blocked for each other` : `${term} is blocked everywhere`,
  alias: `${term} is read as ${other}`,
  synonym: `${term} and ${other} are synonyms`,
  pattern: `Every term like ${term} is blocked`,
})[action];

const list = (shown) => make("ul", { className: "rules" }, shown.map((rule) =>
  make("li", {}, make("span", {}, wording(rule)), button("Undo", () => change(rule, true), `Undo: ${wording(rule)}`))));

/** The rules that name a query, each with its Undo. */
export function about(...spellings) {
  const named = (text) => spellings.some((spelling) => spelling.toLowerCase() === text?.toLowerCase());
  const found = rules.filter(({ term, other }) => named(term) || named(other));
  return found.length > 0 && list(found);
}

function command({ action, term, other }, undo) {
  const terms = other ? [term, other] : [term];
  // Between single quotes a POSIX shell reads nothing, and after -- nothing is an option.
  const quoted = terms.map((text) => `'${text.replaceAll("'", `'\\''`)}'`);
  const isDashed = terms.some((text) => text.startsWith("-"));
  return ["csm-search", action, undo && "--undo", isDashed && "--", ...quoted].filter(Boolean).join(" ");
}

function announce(...content) {
  byId("change").replaceChildren(make("div", {}, ...content, button("Close", () => byId("change").replaceChildren())));
}

/** Make a rule, or withdraw it. The page then hears "csm-changed". */
export async function change(rule, undo = false) {
  byId("why").close();
  if (!editing) {
    const line = make("code", {}, command(rule, undo));
    const copy = button("Copy", () => navigator.clipboard.writeText(line.textContent));
    const how = make("span", { className: "note" }, "Run this with your --index, or serve with --edit.");
    return announce(make("p", {}, line, how), navigator.clipboard && copy);
  }
  let before, now;
  try {
    before = await ask("rules", {}, signed());
    now = await ask("rules", { ...rule, other: rule.other ?? "" }, { method: undo ? "DELETE" : "POST", ...signed() });
    if (JSON.stringify(now) === JSON.stringify(before)) throw new Error(undo ? "there is no such rule" : "that rule is there already");
  } catch (error) {
    const problem = `Nothing was changed: ${error.message}`;
    byId("rule-problem").textContent = byId("rules").open ? problem : "";
    return announce(make("p", { className: "failure" }, problem));
  }
  // A rule takes the place of any other on the same terms. To undo it is to bring that one back.
  const replaced = before.find((old) => !now.some((kept) => JSON.stringify(kept) === JSON.stringify(old)));
  made.push(replaced ? [replaced, false] : [rule, !undo]);
  byId("rule-problem").textContent = "";
  announce(make("p", {}, undo ? `Withdrawn: ${wording(rule)}.` : `${wording(rule)}.`), button("Undo", undoLast));
  dispatchEvent(new Event("csm-changed"));
  return true;
}

export async function undoLast() {
  const last = made.pop();
  if (!last) return;
  // An undoing is not itself undone by the next.
  if (await change(...last)) {
    made.pop();
    announce(make("p", {}, "Undone."));
  }
}

export async function download() {
  try {
    const href = URL.createObjectURL(await (await send("rules.csv", {}, signed())).blob());
    make("a", { href, download: "rules.csv" }).click();
  } catch (error) {
    byId("rule-problem").textContent = `Could not download: ${error.message}`;
  }
}
