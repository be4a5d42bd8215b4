"""A compound is a kind of its head, if the corpus uses the head so: a hash index is an index."""

from collections.abc import Iterator

from csm_search.arrays import Mask
from csm_search.hierarchy import lexicon
from csm_search.hierarchy.reading.analysis import COMMANDS
from csm_search.hierarchy.reading.names import has_proper_name, is_keyword
from csm_search.relations.patterns import Pattern, intersect, pattern
from csm_search.store.cache import remembered
from csm_search.store.counts import Counts
from csm_search.store.descriptions import Entry, Place
from csm_search.store.snapshot import Snapshot
from csm_search.store.statements import stated
from csm_search.text.classes import heads_of
from csm_search.text.examples import MEMBER_OF
from csm_search.text.identity import term_words
from csm_search.text.tags import tags
from csm_search.text.words import STEM

_MIN_DEFINITIONS = 2
_MIN_DOCUMENTS = 3
_MIN_SHARE_OF_DOCUMENTS = 1 / 2_500
# A compound that is mostly a piece of a longer one is a fragment, and such a head is a suffix: 向け.
_MIN_FREE_SHARE = 0.5
_MIN_FREE_SHARE_OF_HEAD = 0.4
# A document that names a thing often names it again. It seldom repeats 最高 or 出身.
_MIN_BURSTINESS_OF_HEAD = 0.3
_MIN_DOCUMENTS_IN_COMPOUNDS = 10
_MIN_SHARE_OF_WORD = 0.1
_MIN_SHARE_WITH_HEAD = 0.6
# A new index is no kind of index. A partial index is, and there a description says so.
_DESCRIBING = tags(
    "ADJECTIVE ADJECTIVE_OR_NOUN PARTICIPLE VERB ADVERB ING POSSESSIVE QUALITY PREFIX NUMERAL TIME"
)


def heads(snapshot: Snapshot, name: str) -> Iterator[tuple[str, str, str]]:
    """The key and the label of each class that ends a term, with the term's own label."""
    for entry in lexicon.entries(snapshot, Place.HEADWORD, name):
        if entry.tails and entry.names[0][0] == name and _names_a_thing(snapshot, entry):
            for head, label in entry.tails:
                if _is_class(snapshot, head):
                    known = snapshot.term(head) is not None
                    yield head, snapshot.label(head) if known else label, entry.names[0][1]
    if _is_common(snapshot, name):
        for head in _heads(snapshot, name):
            if _is_borne_out(snapshot, name, head):
                yield head, snapshot.label(head), snapshot.label(name)


def kinds(snapshot: Snapshot, name: str) -> Iterator[tuple[str, str]]:
    """The key and the label of each compound that `heads` puts under a term."""
    for key in _common_terms(snapshot) if _may_be_head(snapshot, name) else ():
        if key.endswith(name) and _is_borne_out(snapshot, key, name) and name in _heads(snapshot, key):
            yield key, snapshot.label(key)
    if _is_class(snapshot, name):
        for entry in lexicon.entries(snapshot, Place.TAIL, name):
            if _names_a_thing(snapshot, entry):
                yield entry.names[0][0], entry.names[0][1]


@remembered(50_000)
def has_examples(snapshot: Snapshot, name: str) -> bool:
    """Whether several documents name members of it. One sentence may list many, and be misread."""
    documents: set[int] = set()
    for said in stated(snapshot, MEMBER_OF, name):
        documents.update(pattern(snapshot, [said.key]).documents.tolist())
        if len(documents) >= _MIN_DOCUMENTS:
            return True
    return False


def is_described(label: str) -> bool:
    """Whether a phrase opens with a word that only describes what follows."""
    words = term_words(label)
    return len(words) > 1 and words[0].opening_tag in _DESCRIBING


def _is_class(snapshot: Snapshot, name: str) -> bool:
    return lexicon.count(snapshot, Place.CLASS, name) >= _MIN_DEFINITIONS or has_examples(snapshot, name)


def _names_a_thing(snapshot: Snapshot, entry: Entry) -> bool:
    """A heading that gives no class may name a task or a page: Creating Indexes, Possible Values."""
    name, label = entry.names[0]
    return (
        entry.stems is not None
        or bool(entry.classes)
        or (_is_common(snapshot, name) and not is_described(label))
    )


def _heads(snapshot: Snapshot, name: str) -> list[str]:
    label = snapshot.label(name)
    # The last word of Hong Kong is no head, and the DO statement is a command.
    if is_described(label) or label.split()[-1].istitle() or any(map(is_keyword, label.split())):
        return []
    if name.endswith(tuple(COMMANDS)) and not label.islower():
        return []
    found = (head.key for head in heads_of(label, snapshot.listed()))
    return [head for head in found if name != 2 * head and _may_be_head(snapshot, head)]


@remembered(50_000)
def _may_be_head(snapshot: Snapshot, name: str) -> bool:
    """A class. In Japanese also a common noun that is often part of a compound."""
    if snapshot.term(name) is None:
        return False
    if name.isascii():
        return _is_class(snapshot, name)
    counts = snapshot.counts_of([name])
    documents, free = int(counts.documents[0]), int(counts.free[0])
    return (
        len(name) > 1
        and free >= _MIN_FREE_SHARE_OF_HEAD * documents
        and bool(counts.burstiness[0] >= _MIN_BURSTINESS_OF_HEAD)
        and not has_proper_name(term_words(snapshot.label(name)))
        and (documents - free >= _MIN_DOCUMENTS_IN_COMPOUNDS or _is_class(snapshot, name))
    )


def _is_borne_out(snapshot: Snapshot, name: str, head: str) -> bool:
    """Whether the text treats a compound as a kind of its head.

    English words that only happen to meet, as in "output table", are each far commoner than the two
    together. A Japanese text on a ホラー映画 goes on to call it 映画, while one on 爆笑問題 names no 問題.
    """
    if head.isascii():
        words = term_words(snapshot.label(name))
        together, *apart = snapshot.holding([name, *(word.key for word in words if word.key)])
        return together >= _MIN_SHARE_OF_WORD * min(filter(None, apart), default=0)
    whole = _occurrences(snapshot, name)
    _, in_all, in_whole = intersect(_occurrences(snapshot, head), whole)
    return bool((in_all > in_whole).sum() >= _MIN_SHARE_WITH_HEAD * len(whole.documents))


@remembered(100)
def _occurrences(snapshot: Snapshot, name: str) -> Pattern:
    """With frequencies that do not stop at 3."""
    postings = snapshot.postings(name)
    return Pattern(postings.documents, postings.frequencies)


@remembered()
def _common_terms(snapshot: Snapshot) -> list[str]:
    """The keys that are `_is_common`."""
    terms, counts = snapshot.frequent(_least_documents(snapshot))
    return [key for key in snapshot.keys(terms[_stand_free(snapshot, counts)]) if not key.startswith(STEM)]


def _is_common(snapshot: Snapshot, name: str) -> bool:
    return snapshot.term(name) is not None and bool(_stand_free(snapshot, snapshot.counts_of([name]))[0])


def _stand_free(snapshot: Snapshot, counts: Counts) -> Mask:
    """Titles do not count, since the name of a series is in many."""
    is_usual = counts.free - counts.titles >= _least_documents(snapshot)
    return is_usual & (counts.free >= _MIN_FREE_SHARE * counts.documents)


def _least_documents(snapshot: Snapshot) -> int:
    return max(_MIN_DOCUMENTS, int(_MIN_SHARE_OF_DOCUMENTS * snapshot.sizes.documents))
