"""Excerpts of whole sentences, in Japanese as in English, with typed and added terms marked."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

from whoosh import highlight
from whoosh.analysis import Token

from csm_whoosh.clauses import AddedClause
from csm_whoosh.query import expansions

# A lone line break ends a sentence only in Japanese: English text is often hard-wrapped.
_SENTENCE_END = re.compile(
    r"""[。．！？｡]++[」』）】”]*+|(?<![.!?])[.!?]++["')”]*+(?![!-~])|\n\s*\n|(?<=[^\x00-\u2fff])\r?\n"""
)


class SentenceFragmenter(highlight.Fragmenter):
    """A fragment for each sentence with a match. One longer than `maxchars` is cut around its matches."""

    def __init__(self, maxchars: int = 200, charlimit: int | None = highlight.DEFAULT_CHARLIMIT) -> None:
        self.maxchars = maxchars
        self.charlimit = charlimit

    def fragment_tokens(self, text: str, tokens: Iterable[Token]) -> Iterator[highlight.Fragment]:
        limit = self.charlimit or len(text)
        matches = [token.copy() for token in tokens if token.matched and token.endchar <= limit]
        bounds = [0, *(end.end() for end in _SENTENCE_END.finditer(text, 0, limit)), len(text)]
        for sentence, inside in groupby(matches, lambda token: bisect_right(bounds, token.startchar)):
            yield from self._pieces(text, list(inside), bounds[sentence - 1], bounds[sentence])

    def _pieces(self, text: str, matches: list[Token], start: int, end: int) -> Iterator[highlight.Fragment]:
        while matches:
            first = matches[0]
            start = max(start, min(first.startchar - self.maxchars // 4, end - self.maxchars))
            shown = [token for token in matches if token.startchar < start + self.maxchars] or [first]
            stop = max(min(end, start + self.maxchars), shown[-1].endchar)
            piece = text[start:stop]
            yield highlight.Fragment(text, shown, stop - len(piece.lstrip()), start + len(piece.rstrip()))
            start, matches = stop, matches[len(shown) :]


class Highlighter(highlight.Highlighter):
    """Use as `results.highlighter = Highlighter()`. It takes the arguments of Whoosh's own.

    It marks typed words and the terms that stand in for them, and a compound only where it stands whole.
    Other added terms would bury those, so the `max_added` heaviest are marked only in a text without any.
    """

    def __init__(
        self, fragmenter: Any = None, scorer: Any = None, *, max_added: int = 5, **options: Any
    ) -> None:
        super().__init__(fragmenter or SentenceFragmenter(), scorer or _typed_words_first, **options)
        self.max_added = max_added

    def highlight_hit(
        self, hitobj: Any, fieldname: str, text: str | None = None, top: int = 3, minscore: int = 1, **_: Any
    ) -> Any:
        text = hitobj[fieldname] if text is None else text
        searcher = hitobj.results.searcher
        field = searcher.schema[fieldname]
        stream = field.tokenize(
            text[: self.fragmenter.charlimit or None], positions=True, chars=True, mode="index"
        )
        tokens = [Token(**{**vars(token), "matched": False, "typed": False}) for token in stream]
        places: dict[str, dict[int, Token]] = defaultdict(dict)
        for token in tokens:
            places[token.text][token.pos] = token
        added = []
        for leaf in hitobj.results.q.leaves():
            if not isinstance(leaf, AddedClause):
                for _name, word in leaf.existing_terms(searcher.reader(), expand=True, fieldname=fieldname):
                    for token in places[field.from_bytes(word)].values():
                        token.matched = token.typed = True
            elif leaf.term and leaf.fieldname == fieldname and (found := list(_occurrences(leaf, places))):
                added.append((leaf.term, found))
        for clause in _meant(hitobj.results):
            for token in _occurrences(clause, places) if clause.fieldname == fieldname else ():
                token.matched = token.typed = True
        marked = [found for term, found in added if term.stands_for]
        if not (marked or any(token.typed for token in tokens)):
            marked = [found for _, found in added[: self.max_added]]
        for token in chain.from_iterable(marked):
            token.matched = True
        fragments = self.fragmenter.fragment_tokens(text, _joined(tokens))
        return self.formatter.format(
            highlight.top_fragments(fragments, top, self.scorer, self.order, minscore)
        )


def _meant(results: Any) -> set[AddedClause]:
    """What the typed words were understood as."""
    return {clause for found in expansions(results) for each in found.meant.values() for clause in each}


def _occurrences(clause: AddedClause, places: dict[str, dict[int, Token]]) -> Iterator[Token]:
    words, offsets = clause.wording
    for start in places[words[0]]:
        found = [places[word].get(start + offset) for word, offset in zip(words, offsets, strict=True)]
        if all(found):
            yield from found


def _joined(tokens: list[Token]) -> list[Token]:
    """Matches that touch become one, so that a compound gets one mark."""
    joined: list[Token] = []
    for token in tokens:
        if joined and token.matched and (last := joined[-1]).matched and token.startchar <= last.endchar:
            last.text += token.text
            last.endchar = max(last.endchar, token.endchar)
            last.typed |= token.typed
        else:
            joined.append(token)
    return joined


def _typed_words_first(fragment: highlight.Fragment) -> float:
    typed = {token.text for token in fragment.matches if token.typed}
    # The last part breaks ties, which Whoosh would break by memory address.
    return float(1000 * len(typed) + len(fragment.matched_terms) + 1 / (2 + fragment.startchar))
