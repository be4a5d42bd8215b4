"""The documents most like a given one, by the whole terms of their own text."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile

import numpy as np

from csm_search.documents import checked_strings
from csm_search.errors import InputError
from csm_search.limits import check_count
from csm_search.relations.choosing import is_showable
from csm_search.relations.cooccurrence import stands_free
from csm_search.relations.curation import Curation
from csm_search.relations.ranking import ranked
from csm_search.retrieval.bm25 import Bm25, idf
from csm_search.retrieval.feedback import merit
from csm_search.retrieval.matching import as_term
from csm_search.retrieval.scores import Ranked, Scores, best, summed
from csm_search.retrieval.search import SHOWN_TERMS, Hit
from csm_search.retrieval.settings import SearchSettings
from csm_search.scope import Scope
from csm_search.store import repeats
from csm_search.store.cache import remembered
from csm_search.store.records import Head
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import is_piece

_SETTINGS = SearchSettings(title_weight=1.25)
_TERMS = 30
_SPARE_HITS = 10
# Of the sentences of the shorter of two documents, a copy shares this many.
_COPIED_SHARE = 0.7
# A sentence in more documents than this, or in most of them, is taken for the site's template.
_MOST_COPIES = 4
_TITLE_DIGEST = 0b10  # the bit that marks a title's sentences
_CACHED_DOCUMENTS = 256


def similar(snapshot: Snapshot, document_id: str, limit: int, among: Scope) -> tuple[Hit, ...]:
    """Never the document itself, another section of its page, or a copy of it or of an earlier hit.

    `among` is the scope of the hits. It may be narrower than the snapshot's, and leave the document out.
    """
    check_count("limit", limit)
    checked_strings([document_id], "ids")
    # A long page that opens with a heading has only sections.
    number = snapshot.number(document_id)
    if not (same := snapshot.sections(document_id) if number is None else [number]):
        raise InputError(f"no document has the id {document_id!r}")
    snapshot = Snapshot(snapshot.txn, among)
    bm25, number = Bm25(snapshot, _SETTINGS, own_text=True), same[0]
    sizes = snapshot.sizes_of(np.array([number]))
    if sizes.repeated > sizes.sentences:  # its text may count in a copy, so take the copies' terms too
        twins = _most_alike(bm25, _terms(bm25, same, repeated=True), same, 0)
        same += [hit.number for hit in twins if _are_copies(snapshot, number, hit.number)]
    terms = _terms(bm25, same)
    found: list[Ranked] = []
    for hit in _most_alike(bm25, terms, same, limit):
        # Copies of one another score nearly alike, so they come close together.
        earlier = [number, *(other.number for other in found[-_MOST_COPIES:])]
        if len(found) < limit and not any(_are_copies(snapshot, other, hit.number) for other in earlier):
            found.append(hit)
    return tuple(
        Hit(head.id, score, head.title, head.url, shared=tuple(shared))
        for (score, head, _), shared in zip(found, _reasons(snapshot, terms, found), strict=True)
    )


def _terms(bm25: Bm25, same: list[int], repeated: bool = False) -> dict[str, Scores]:
    """The most telling terms of some documents, and what each adds to every document's score."""
    snapshot, numbers = bm25.snapshot, np.array(same)
    row = snapshot.terms_in(numbers)
    counts = snapshot.counts(row.term)
    frequency = np.maximum(row.frequency, repeated)
    # A term must be in some other document. Its count includes these if they are in scope, with own text.
    is_counted = not repeated and (snapshot.in_scope is None or snapshot.in_scope[same].any())
    _, place = np.unique(row.term, return_inverse=True)
    own = is_counted * np.bincount(place, row.frequency > 0).take(place)
    usable = (frequency > 0) & (counts.documents > own) & stands_free(counts)
    usable &= counts.holders < max(snapshot.sizes.documents, 2)
    # A term that is in another document's title names a subject.
    emphasis = frequency + 2.0 * row.in_title + (counts.titles > row.in_title)
    worth = emphasis * idf(snapshot.sizes.documents, counts.holders) * merit(counts, _SETTINGS)
    ranking = chain.from_iterable(ranked(snapshot, row.term[usable], worth[usable], _TERMS))
    chosen: dict[str, Scores] = {}
    for _, key, _ in takewhile(lambda _: len(chosen) < _TERMS, ranking):
        chosen[key] = bm25.of(as_term(key))
    return {key: s.times(s.at(numbers).max() or bm25.idf(as_term(key))) for key, s in chosen.items()}


def _most_alike(bm25: Bm25, terms: dict[str, Scores], same: list[int], limit: int) -> list[Ranked]:
    """More than `limit` if there are, since some may be copies."""
    scores, page = summed(list(terms.values())), _page(bm25.snapshot.head(same[0]))
    wanted = depth = 2 * limit + _SPARE_HITS
    while True:
        top = best(bm25.snapshot, scores, depth + len(same))
        others = [hit for hit in top if hit.number not in same and _page(hit.head) != page]
        if len(others) >= wanted or len(top) == len(scores.documents):
            return others
        depth *= 2


def _page(head: Head) -> tuple[str, str]:
    """A page's sections differ only after the # of their ids and urls, and their titles end in the page's.

    An id alone does not tell: issue#12 and issue#13 are two pages.
    """
    return head.id.partition("#")[0], head.url.partition("#")[0] or head.title.rpartition(" — ")[2] or head.id


def _are_copies(snapshot: Snapshot, first: int, second: int) -> bool:
    """Whether two documents have the same text, or most of the same sentences outside the template."""
    one, other = _sentences(snapshot, first), _sentences(snapshot, second)
    shared, shorter = one & other, min(len(one), len(other))
    if not shared or len(shared) < _COPIED_SHARE * shorter:
        return False
    most = min(_MOST_COPIES, max(snapshot.totals.sizes.documents // 2, 2))
    template = sum(repeats.holders(snapshot.txn, digest, most + 1) > most for digest in shared)
    return one == other or len(shared) - template >= _COPIED_SHARE * max(shorter - template, 1)


@remembered(_CACHED_DOCUMENTS)
def _sentences(snapshot: Snapshot, number: int) -> frozenset[int]:
    """Without the title, which a copy often changes."""
    digests = snapshot.digests_in(np.array([number])).values
    return frozenset(digests[(digests > 0) & (digests & _TITLE_DIGEST == 0)].tolist())


def _reasons(snapshot: Snapshot, terms: dict[str, Scores], found: Sequence[Ranked]) -> Iterator[list[str]]:
    """For each hit, the terms that add most to its score. Of a term and a piece of it, the longer shows."""
    blocks, numbers = Curation(snapshot, []).blocks, np.array([hit.number for hit in found], np.intp)
    labels = {key: snapshot.label(key) for key in terms}
    keys = [key for key in terms if is_showable(snapshot, key) and not blocks(key)]
    wholes = {key: {k for k in terms if key in k and k != key and is_piece(key, labels[k])} for key in keys}
    gains = {key: scores.at(numbers).tolist() for key, scores in terms.items()}
    for place in range(len(found)):
        shared = {key: gain[place] for key, gain in gains.items() if gain[place]}
        shown = [key for key in keys if key in shared and wholes[key].isdisjoint(shared)]
        shown.sort(key=lambda key: -shared[key])
        yield [labels[key] for key in islice(shown, SHOWN_TERMS)]
