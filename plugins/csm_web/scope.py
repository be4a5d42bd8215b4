"""The documents that a server may show. A request can narrow them, and never widen them."""

import unicodedata
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from csm_search import Filter, Index, parse_filter


@dataclass(frozen=True, slots=True)
class FixedScope:
    whole: Index
    filter: Filter

    def today(self) -> Index:
        """The index under the scope. A day given as 90d moves on while the server runs."""
        given = self.filter.get("since"), self.filter.get("until")
        since, until = (None if day is None else str(day) for day in given)
        days = parse_filter((), since, until)
        return self.whole.within(where=self.filter.get("where"), since=days["since"], until=days["until"])


def narrowed(index: Index, wanted: Filter) -> Index:
    """Refuse a field that no document in scope has.

    The library refuses only what the whole index lacks, so a visitor could probe it for hidden fields.
    """
    if not len(index):
        return index
    if where := wanted.get("where"):
        known = index.fields(0)
        for name in where:
            if unicodedata.normalize("NFKC", name) not in known:
                others = f"There are: {', '.join(known)}" if known else "None has any"
                raise HTTPException(400, f"no document has the field {name!r}. {others}")
    return index.within(**wanted)
