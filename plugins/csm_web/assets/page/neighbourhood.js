// A term among its neighbours. Labels are HTML buttons; the arrows are an SVG behind them.

import { make, note } from "./nodes.js";

const ARROWHEAD = 8;
// Places in percent of the picture, far enough apart that the widest labels never overlap.
const SMALL_RING = [[50, 10], [50, 90], [18, 32], [82, 68], [82, 32], [18, 68]];
const LARGE_RING = [[50, 6], [50, 94], [21, 21], [79, 21], [16, 40], [84, 40], [16, 60], [84, 60], [21, 79], [79, 79]];
// On either ring, places that are not next to each other lie further apart than this.
const NEXT_DOOR = 39;

const span = (place, one, other) => Math.hypot(...place.get(one).map((at, axis) => at - place.get(other)[axis]));

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return node;
}

/** Swap places while that shortens the links between neighbours or lifts a term that includes the query. */
function arrange(terms, wider, asides) {
  const ring = terms.length > 6 ? LARGE_RING : SMALL_RING;
  const place = new Map(terms.map((term, at) => [term, ring[at]]));
  const cost = () =>
    asides.reduce((sum, { source, target }) => sum + span(place, source, target) ** 2, 0) +
    wider.reduce((sum, term) => sum + place.get(term)[1] ** 2, 0);
  const swap = (one, other) => {
    const held = place.get(one);
    place.set(one, place.get(other)).set(other, held);
  };
  for (let before = Infinity; cost() < before; ) {
    before = cost();
    for (const one of terms) for (const other of terms) {
      const unswapped = cost();
      swap(one, other);
      if (cost() >= unswapped) swap(one, other);
    }
  }
  return place;
}

/** Where the line from a label's centre towards a point leaves the label. */
function rim(label, [x, y]) {
  const [dx, dy] = [x - label.offsetLeft, y - label.offsetTop];
  const part = Math.min((label.offsetWidth / 2 + 3) / Math.abs(dx), (label.offsetHeight / 2 + 3) / Math.abs(dy));
  return [label.offsetLeft + dx * part, label.offsetTop + dy * part];
}

function head([x, y], [fromX, fromY]) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const barb = (turn) => [x - ARROWHEAD * Math.cos(angle + turn), y - ARROWHEAD * Math.sin(angle + turn)];
  return shape("polygon", { points: [[x, y], barb(0.42), barb(-0.42)].join(" ") });
}

function arrow(source, target, { mutual, score }, className) {
  const start = rim(source, [target.offsetLeft, target.offsetTop]);
  const end = rim(target, [source.offsetLeft, source.offsetTop]);
  const group = shape("g", { class: className });
  group.append(shape("path", { d: `M${start}L${end}` }));
  if (score > 0) group.append(head(end, start));
  if (mutual) group.append(head(start, end));
  return group;
}

function wording({ source, target, score, mutual }) {
  if (score <= 0) return `Neither of ${source} and ${target} includes the other`;
  return mutual ? `${source} and ${target} include each other` : `${source} includes ${target}`;
}

/** The first links join the query to each term in turn. The rest are between the terms. */
export function neighbourhood(query, { terms, links }, explain) {
  if (!terms.length) return note("Nothing to draw.");
  const labels = new Map([[query, make("span", { className: "node centre", title: query }, query)]]);
  const wider = terms.filter((term, at) => links[at].source === term && links[at].score > 0 && !links[at].mutual);
  const place = arrange(terms, wider, links.slice(terms.length));
  terms.forEach((term, at) => {
    const title = wording(links[at]);
    const className = wider.includes(term) ? "node wider" : "node";
    const label = make("button", { className, title, onclick: () => explain(term) }, term);
    [label.style.left, label.style.top] = place.get(term).map((percent) => `${percent}%`);
    labels.set(term, label);
  });
  const arrows = shape("svg", { "aria-hidden": true });
  const picture = make("div", { className: "picture" }, arrows, [...labels.values()]);
  const draw = (link, at) =>
    arrow(labels.get(link.source), labels.get(link.target), link, at < terms.length ? "spoke" : "aside");
  // A longer link between neighbours would pass behind a label, and seem to end there.
  const drawn = links.filter(({ source, target }, at) => at < terms.length || span(place, source, target) < NEXT_DOOR);
  new ResizeObserver(() => {
    if (picture.offsetWidth) arrows.replaceChildren(...drawn.map(draw));
  }).observe(picture);
  const sample = (className, text) => make("li", {}, make("span", { className: `sample ${className}` }), text);
  return make("div", {}, picture, make("ul", { className: "legend note" },
    sample("wider", "Wider than the query"), sample("", "Narrower or alike"), sample("dashed", "Between two terms")));
}
