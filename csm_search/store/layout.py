"""From analysed documents to their rows and postings, once it is known which of their sentences count."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Mask, Numbers, firsts
from csm_search.store import postings, rows
from csm_search.store.batch import Analysed
from csm_search.store.numbering import Forms
from csm_search.store.rows import Entries, Row


class LaidOut(NamedTuple):
    rows: dict[Row, Entries]
    postings: tuple[Numbers, Numbers, Numbers]
    """The term, the document's place and the entry of each."""
    sizes: Numbers
    """A row of `Sizes` for each document, and then its date."""


def lay_out(part: Analysed, forms: Forms, counted: Mask) -> LaidOut:
    """`counted` says which sentences are not set aside."""
    document, form, frequency, in_title = part.postings
    size, term, is_term = len(part.days), forms.term.take(form), forms.is_term.take(form)
    kept = counted.take(part.mentions.sentence).nonzero()[0]
    posting, sentence, times, free, is_nested = (column.take(kept) for column in part.mentions)
    own = np.minimum(np.bincount(posting, times, len(term)), 3).astype(np.uint8)
    stands_free = np.zeros(len(term), np.bool_)
    stands_free[posting[free]] = True
    entries = rows.packed(term, own, stands_free, in_title)
    respelt = forms.spelling.take(form).nonzero()[0]
    spellings = forms.spelling.take(form.take(respelt)) << rows.FLAG_BITS

    of_sentence, digest = part.sentences
    in_sentences, sentences = _by_sentence(
        sentence[~is_nested], term.take(posting[~is_nested]), of_sentence, size
    )
    order = np.lexsort((~counted, of_sentence))
    order = order[digest.take(order) > 0]
    rows_of = {
        Row.TERMS: _by_document(document[is_term], entries[is_term], size),
        Row.SENTENCES: in_sentences,
        Row.OTHERS: _by_document(
            np.append(document[~is_term], document.take(respelt)),
            np.append(entries[~is_term], spellings),
            size,
        ),
        Row.DIGESTS: Entries(digest.take(order), np.bincount(of_sentence.take(order), minlength=size)),
        Row.ASIDE: _set_aside(part, term, counted),
    }
    repeated = np.bincount(of_sentence[~counted], minlength=size)
    posted = np.bincount(document, minlength=size)
    text_words, title_words, stop_words = part.lengths.T
    words = text_words + title_words
    sizes = np.ones(size, np.intp), words, title_words, stop_words, sentences, repeated, posted
    listed = term, document, postings.packed(frequency, own, in_title)
    return LaidOut(rows_of, listed, np.column_stack((*sizes, part.days)))


def _set_aside(part: Analysed, term: Numbers, counted: Mask) -> Entries:
    """What a filter needs to take a sentence back."""
    aside = ~counted.take(part.mentions.sentence)
    posting, sentence, times, free, is_nested = (column[aside] for column in part.mentions)
    ends = np.flatnonzero(~counted)
    sentence = np.append(sentence, ends)
    values = np.append(
        rows.packed(term.take(posting), times, free, is_nested), np.zeros(len(ends), np.uint32)
    )
    sizes = np.bincount(part.sentences.document.take(sentence), minlength=len(part.days))
    return Entries(values.take(sentence.argsort(kind="stable")), sizes)


def _by_document(document: Numbers, values: Numbers, size: int) -> Entries:
    both = document.astype(np.int64) << 32 | values
    both.sort()
    return Entries(both.astype(np.uint32), np.bincount(document, minlength=size))


def _by_sentence(sentence: Numbers, term: Numbers, documents: Numbers, size: int) -> tuple[Entries, Numbers]:
    """Each document's sentences that hold a term, and how many those are."""
    both = sentence.astype(np.int64) << 32 | term
    both.sort()
    sentence = both >> 32
    ends = np.roll(firsts(sentence), -1).nonzero()[0]
    sentences = np.bincount(documents.take(sentence.take(ends)), minlength=size)
    sizes = np.bincount(documents.take(sentence), minlength=size) + sentences
    return Entries(np.insert(both.astype(np.uint32), ends + 1, 0), sizes), sentences
