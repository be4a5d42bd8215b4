// The page's state is its address: every search and filter is a link, and Back works.

const FILTERS = ["where", "since", "until"];

export const query = () => (new URLSearchParams(location.search).get("q") ?? "").trim();

/** As [name, value] pairs, since `where` may be repeated. */
export const filters = () => [...new URLSearchParams(location.search)].filter(([name, value]) => FILTERS.includes(name) && value);

export const addressOf = (q, conditions = filters()) => `?${new URLSearchParams([...(q ? [["q", q]] : []), ...conditions])}`;

/** The address with more conditions. A new day takes the old one's place. */
export function narrowedBy(added) {
  const replaces = ([name, value]) => added.some(([other, new_]) => name === other && (name !== "where" || value === new_));
  return addressOf(query(), [...filters().filter((held) => !replaces(held)), ...added]);
}
