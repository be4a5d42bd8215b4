"""A compound is a kind of its head, if the corpus uses the head as a class: a hash index is an index."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from csm_search.arrays import Mask
from csm_search.hierarchy import lexicon
from csm_search.relations.query import pattern
from csm_search.store.cache import remembered
from csm_search.store.counts import Counts
from csm_search.store.descriptions import Entry, Place
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import stated
from csm_search.text.classes import heads_of, is_shouted
from csm_search.text.examples import MEMBER_OF
from csm_search.text.identity import term_words
from csm_search.text.tags import tags
from csm_search.text.words import STEM

_MIN_DEFINITIONS = 2
_MIN_DOCUMENTS = 3
# A compound that is mostly a piece of a longer one is a fragment.
_MIN_FREE_SHARE = 0.7
# Words that only happen to meet, as in "output table", are each far commoner than the two together.
_MIN_SHARE_OF_WORD = 0.1
# A new index is no kind of index. A partial index is, and there a heading or a glossary says so.
_DESCRIBING = tags("ADJECTIVE ADJECTIVE_OR_NOUN PARTICIPLE VERB ADVERB ING OWNER QUALITY PREFIX NUMERAL TIME")


@remembered(50_000)
def has_examples(snapshot: Snapshot, name: str) -> bool:
    """Whether several documents name members of it. One sentence may list many, and be misread."""
    documents: set[int] = set()
    for said in stated(snapshot, MEMBER_OF, name):
        documents.update(pattern(snapshot, [said.key]).documents.tolist())
        if len(documents) >= _MIN_DOCUMENTS:
            return True
    return False


def _is_class(snapshot: Snapshot, name: str) -> bool:
    return lexicon.count(snapshot, Place.CLASS, name) >= _MIN_DEFINITIONS or has_examples(snapshot, name)


@remembered()
def _common_terms(snapshot: Snapshot) -> list[str]:
    """The keys that are `_is_common`, each backwards, sorted. So those with one ending are together."""
    terms, counts = snapshot.frequent(_MIN_DOCUMENTS)
    keys = snapshot.keys(terms[_stand_free(counts)])
    return sorted(key[::-1] for key in keys if not key.startswith(STEM))


def _stand_free(counts: Counts) -> Mask:
    """Titles do not count, since the name of a series is in many."""
    return (counts.free - counts.titles >= _MIN_DOCUMENTS) & (
        counts.free >= _MIN_FREE_SHARE * counts.documents
    )


def _is_common(snapshot: Snapshot, name: str) -> bool:
    term = snapshot.term(name)
    return term is not None and bool(_stand_free(snapshot.counts(np.array([term])))[0])


def _names_a_thing(snapshot: Snapshot, entry: Entry) -> bool:
    """A heading that gives no class may be a task, "Creating Indexes", unless the text uses it too."""
    return entry.stems is not None or bool(entry.classes) or _is_common(snapshot, entry.names[0][0])


def _heads_in_text(snapshot: Snapshot, name: str) -> dict[str, str]:
    label = snapshot.label(name)
    words = term_words(label)
    # The last word of Hong Kong is no head.
    if len(words) < 2 or words[0].tag in _DESCRIBING or words[-1].surface[0].isupper() or is_shouted(label):
        return {}
    together, *apart = snapshot.holding([name, *(word.key for word in words if word.key)])
    if together < _MIN_SHARE_OF_WORD * min(filter(None, apart), default=0):
        return {}
    return {head.key: head.label for head in heads_of(label, snapshot.listed())}


def heads(snapshot: Snapshot, name: str) -> Iterator[tuple[str, str, str]]:
    """The key and the label of each class that ends a term, with the term's own label."""
    found = [
        (head, label, entry.names[0][1])
        for entry in lexicon.entries(snapshot, Place.HEADWORD, name)
        if entry.tails and entry.names[0][0] == name and _names_a_thing(snapshot, entry)
        for head, label in entry.tails
    ]
    if _is_common(snapshot, name):
        found += [(*head, snapshot.label(name)) for head in _heads_in_text(snapshot, name).items()]
    for head, label, own in found:
        if _is_class(snapshot, head):
            yield head, label if snapshot.term(head) is None else snapshot.label(head), own


def kinds(snapshot: Snapshot, name: str) -> Iterator[tuple[str, str]]:
    """The key and the label of each compound that `heads` puts under a term."""
    if not _is_class(snapshot, name):
        return
    common, ending = _common_terms(snapshot), name[::-1]
    for backwards in common[bisect_left(common, ending) : bisect_left(common, ending + "\U0010ffff")]:
        if name in _heads_in_text(snapshot, key := backwards[::-1]):
            yield key, snapshot.label(key)
    for entry in lexicon.entries(snapshot, Place.TAIL, name):
        if _names_a_thing(snapshot, entry):
            yield entry.names[0][0], entry.names[0][1]
