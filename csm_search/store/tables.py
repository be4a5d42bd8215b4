"""Every LMDB table, named key then value.

Numbers in keys are big-endian, so that they sort. Arrays in values are little-endian.
"""

from enum import StrEnum, auto


class Table(StrEnum):
    NAME_VALUE = auto()  # totals, the term list, notes, trained models -> msgpack
    VOCABULARY = auto()  # a `SortedSet` of terms' keys and spellings, with their numbers
    READINGS = auto()  # a `SortedSet`: a reading in katakana, NUL, a short term's key
    TERM_NAMES = auto()  # page -> a line for each number: its name in the vocabulary, or nothing
    UNUSED_TERMS = auto()  # term numbers to use again -> nothing
    TERM_COUNTS = auto()  # page -> `Counts` for each term
    BLOCK_POSTINGS = auto()  # segment and the block's last term -> the posting lists of a run of terms
    ID_DOCUMENT = auto()  # document id -> its number, content digest and source
    DOCUMENT_HEAD = auto()  # document number -> id, title and url
    DOCUMENT_BODY = auto()  # document number -> the whole document, compressed
    DOCUMENT_SIZES = auto()  # page -> `Sizes` and a date for each document
    DOCUMENT_ROWS = auto()  # document number and `Row` -> its terms, sentences, other keys or digests
    SENTENCE_HOLDERS = auto()  # a `SortedSet`: a sentence's digest, and the rank and number of a document
    SOURCE_STATE = auto()  # hash of a source's name -> name, fingerprint and document counts
    SOURCE_DOCUMENTS = auto()  # that hash and a document number -> nothing
    TERM_RULES = auto()  # the keys of the term or pair that a rule is on -> the rule
    OWNER_DESCRIPTIONS = auto()  # a document or glossary -> the ids of the descriptions that it gave
    ID_DESCRIPTION = auto()  # digest of a description -> its number of owners, its text and what it says
    TERM_DESCRIPTIONS = auto()  # a place in a description and a term -> the ids of those that have it there
