"""The evidence behind a pair of terms."""

from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Numbers
from csm_search.limits import check_count
from csm_search.relations.csm import Weighting, weights_for
from csm_search.relations.curation import curation_for
from csm_search.relations.passages import SEARCHED_CHARACTERS, Marks, Place, marks_in, merged, places, quote
from csm_search.relations.patterns import intersect, pattern
from csm_search.relations.query import read
from csm_search.relations.sentences import QuerySentences, sentence_correlation, sentences_of
from csm_search.relations.similarity import compare
from csm_search.store.rules import Action
from csm_search.store.snapshot import Snapshot

_CONTEXT = 80  # characters, on both sides together


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    title: str
    url: str
    text: str
    marks: Marks
    """Where the two terms stand in `text`, in code points."""


@dataclass(frozen=True, slots=True)
class Sentences:
    """The same pair over sentences, in place of documents."""

    correlation: float
    both: int
    only_first: int
    only_second: int
    neither: int


@dataclass(frozen=True, slots=True)
class Why:
    first: str
    second: str
    forward: float
    """S(first, second): how far the first includes the second."""
    backward: float
    both: int
    only_first: int
    only_second: int
    neither: int
    rule: Action | None
    passages: tuple[Passage, ...]
    sentences: Sentences


def why(snapshot: Snapshot, first: str, second: str, passages: int, weighted: Weighting) -> Why:
    check_count("passages", passages)
    query, term = read(snapshot, first), read(snapshot, second, as_term=True)
    one, other = pattern(snapshot, query.keys), pattern(snapshot, term.keys)
    forward, backward, both = compare(snapshot, one, other, weights_for(snapshot, weighted))
    in_documents = _contingency(snapshot.sizes.documents, both, len(one.documents), len(other.documents))

    curation = curation_for(snapshot, query)
    blocked = curation.blocks(query.key) or curation.blocks(term.key)
    rule: Action | None = "block" if blocked else "pin" if term.key in curation.pinned else None

    # Short documents that use both terms often are the likeliest to be about them.
    documents, mine, theirs = intersect(one, other)
    density = np.minimum(mine, theirs) / np.sqrt(snapshot.sizes_of(documents).words + 50)
    kept = density >= np.sort(density)[::-1][:passages].min(initial=np.inf)
    ranking = sorted(
        (-value, snapshot.head(number).id, number)
        for value, number in zip(density[kept].tolist(), documents[kept].tolist(), strict=True)
    )
    quoted = (_passage(snapshot, number, {*query.keys, *term.keys}) for *_, number in ranking[:passages])

    together, first_size, second_size = _sentence_counts(snapshot, query.keys, term.keys, documents)
    near = sentence_correlation(snapshot, np.array(together), first_size, np.array(second_size))
    in_sentences = _contingency(snapshot.sizes.sentences, together, first_size, second_size)
    sentences = Sentences(float(near) + 0.0, *in_sentences)
    return Why(first, second, forward, backward, *in_documents, rule, tuple(quoted), sentences)


def _sentence_counts(snapshot: Snapshot, first: list[str], second: list[str], shared: Numbers) -> list[int]:
    """How many sentences hold both, the first and the second."""
    one, first_size = _sentences(snapshot, first, shared)
    if len(second) == 1 and (term := snapshot.term(second[0])):  # spares a second pass over the documents
        together = int(np.count_nonzero(one.terms == term))
        return [together, first_size, int(snapshot.counts_of(second).sentences[0])]
    other, second_size = _sentences(snapshot, second, shared)
    return [len(np.intersect1d(one.ids, other.ids, assume_unique=True)), first_size, second_size]


def _sentences(snapshot: Snapshot, keys: list[str], shared: Numbers) -> tuple[QuerySentences, int]:
    """The keys' sentences, at least those in the shared documents, and their number in the corpus."""
    if len(keys) == 1 and snapshot.term(keys[0]):  # the index has counted them
        return sentences_of(snapshot, keys, shared), int(snapshot.counts_of(keys).sentences[0])
    found = sentences_of(snapshot, keys, pattern(snapshot, keys).documents)
    return found, found.size


def _contingency(size: int, both: int, first: int, second: int) -> tuple[int, int, int, int]:
    return both, first - both, second - both, size - first - second + both


def _passage(snapshot: Snapshot, number: int, keys: set[str]) -> Passage:
    """The place where all the terms come closest. What lies far between them is left out."""
    document = snapshot.document(number)
    text = f"{document.title}\n\n{document.text[:SEARCHED_CHARACTERS]}"
    spans = merged(_closest(places(snapshot, text, keys, len(keys))), _CONTEXT) or ((0, 0),)
    line = " ".join(quote(text, start, end, end - start + _CONTEXT) for start, end in spans)
    line = line.replace("… …", " … ")
    return Passage(document.id, document.title, document.url, line, marks_in(snapshot, line, keys, gap=0))


def _closest(found: list[Place]) -> Marks:
    """One occurrence of each key, as near together as they come, and if possible not inside one another."""
    latest, options, size = {}, [], len({key for _, _, key in found})
    for start, end, key in found:
        latest[key] = start, end
        if len(latest) == size:
            options.append(merged(latest.values(), gap=0))
    return min(options, key=lambda spans: (-len(spans), spans[-1][1] - spans[0][0]), default=())
