"""Write out the keys and spellings of a stream's terms. A form is a key with one of its spellings."""

import numpy as np

from csm_search.arrays import Numbers, distinct, ranges
from csm_search.text.occurrences import Occurrences
from csm_search.text.stream import Stream
from csm_search.text.strings import Strings
from csm_search.text.words import Role

_PIECES_AT_ONCE = 8192  # each byte takes 16 more on the way


def forms(stream: Stream, words: Occurrences, phrases: Occurrences) -> tuple[Strings, Strings, Numbers]:
    """The keys and spellings of some forms, coded alike, and each occurrence's form. Forms may repeat."""
    count = len(stream.words)
    columns = *stream.keys, *stream.spellings, *stream.stems, *stream.in_phrases
    lines = "\n".join(("", *columns, "")).encode()
    breaks = (np.frombuffer(lines, np.uint8) == ord("\n")).nonzero()[0]
    pieces = lines.replace(b"\n", b" ")
    starts = (breaks[:-1] + 1).reshape(2, 2, count)
    sizes = breaks[1:].reshape(2, 2, count) - starts

    # A phrase joins its words' pieces, each with the space before it where `words.runs` has one.
    lengths = phrases.last - phrases.first + 1
    written, form = distinct(phrases.model * (lengths.max(initial=0) + 1) + lengths)
    lengths = lengths[written]
    ends = lengths.cumsum()
    word = stream.tokens.take(ranges(phrases.first[written], lengths))
    gaps = stream.spaced.take(word)[None].repeat(2, axis=0)
    hyphen = stream.roles.take(word) == Role.HYPHEN
    gaps[0, 1:] |= hyphen[:-1] & ~hyphen[1:]
    gaps[:, ends - lengths] = False
    piece_starts, piece_sizes = starts[1].take(word, axis=1) - gaps, sizes[1].take(word, axis=1) + gaps
    phrase_sizes = np.add.reduceat(piece_sizes, ends - lengths, axis=1)
    phrase_starts = len(pieces) + phrase_sizes.cumsum().reshape(2, -1) - phrase_sizes

    strings = Strings.cut(
        pieces + _joined(pieces, piece_starts.ravel(), piece_sizes.ravel()),
        np.concatenate((starts[0], phrase_starts), axis=1).ravel(),
        np.concatenate((sizes[0], phrase_sizes), axis=1).ravel(),
    )
    keys, spellings = (Strings(codes, strings.long) for codes in strings.codes.reshape(2, -1))
    return keys, spellings, np.concatenate((stream.tokens.take(words.first), count + form))


def _joined(text: bytes, starts: Numbers, sizes: Numbers) -> bytes:
    """These parts of a text, end to end."""
    source, steps = np.frombuffer(text, np.uint8), range(0, len(starts), _PIECES_AT_ONCE)
    parts = (ranges(starts[at : at + _PIECES_AT_ONCE], sizes[at : at + _PIECES_AT_ONCE]) for at in steps)
    return b"".join([source.take(places).tobytes() for places in parts])
