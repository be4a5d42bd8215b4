// Going through a list of queries, and through each one's terms, by keyboard.

import { addressOf } from "./address.js";
import { byId, make } from "./nodes.js";
import { undoLast } from "./rules.js";

const LIST = `csm-queries ${location.pathname}`;

export const saved = () => localStorage.getItem(LIST) ?? "";
export const save = (text) => localStorage.setItem(LIST, text);

/** Rows pasted from a spreadsheet have their counts after a tab. */
export const queries = () => [...new Set(saved().split("\n").map((line) => line.split("\t")[0].trim()).filter(Boolean))];

export function steps(q) {
  const all = queries();
  const at = all.indexOf(q);
  const step = (to, key, text) => to in all &&
    make("a", { href: addressOf(all[to]), className: "search quiet", id: `step-${key}` }, make("kbd", {}, key), ` ${text}`);
  if (at < 0) return [];
  return [step(at - 1, "p", "Previous"), make("span", { className: "note" }, `${at + 1} of ${all.length}`), step(at + 1, "n", "Next")]
    .filter(Boolean);
}

const terms = () => [...document.querySelectorAll("#related .term")];

/** The row that has the focus, or -1. */
export const focusedRow = () => terms().findIndex((term) => term.closest("tr").contains(document.activeElement));

export const focusRow = (at) => terms()[Math.min(Math.max(at, 0), terms().length - 1)]?.focus();

const press = (name) => document.activeElement.closest("#related tr")?.querySelector(`.${name}`)?.click();

const KEYS = {
  n: () => byId("step-n")?.click(),
  p: () => byId("step-p")?.click(),
  j: () => focusRow(focusedRow() + 1),
  k: () => focusRow(focusedRow() - 1),
  b: () => press("block"),
  x: () => press("block-everywhere"),
  i: () => press("pin"),
  u: undoLast,
  "/": () => byId("q").select(),
};

addEventListener("keydown", (event) => {
  const isBusy = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  if (isBusy || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  // A key that is held down would block a whole list.
  if (!event.repeat || "jk".includes(event.key)) KEYS[event.key]();
});
