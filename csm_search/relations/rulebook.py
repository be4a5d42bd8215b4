"""The owner's rules of one commit, arranged to be looked up."""

import fnmatch
import glob
import re
import unicodedata
from collections import defaultdict

from csm_search.store import rules
from csm_search.store.cache import remembered
from csm_search.store.rules import Action
from csm_search.store.snapshot import Snapshot
from csm_search.text.identity import term_key


def folded_pattern(pattern: str) -> str:
    """A wildcard pattern without case, spaces or hyphens, since keys have none."""
    return re.sub(r"[\s・-]", "", unicodedata.normalize("NFKC", pattern).casefold())


def _expressions(pattern: str) -> list[str]:
    """Regular expressions for a pattern as typed, and with its pieces as keys: たばこ is 煙草 in a key."""
    pieces = unicodedata.normalize("NFKC", pattern).split("*")
    typed = [folded_pattern(piece) for piece in pieces]
    # Punctuation is no part of a key, but `*.js` is not `*js`.
    keyed = [
        term_key(piece) if plain.isalnum() else plain for piece, plain in zip(pieces, typed, strict=True)
    ]
    return [fnmatch.translate("*".join(map(glob.escape, form))) for form in (typed, keyed)]


class Rulebook:
    def __init__(self, snapshot: Snapshot) -> None:
        self.aliases: dict[str, str] = {}
        """What each key is read as."""
        self._pairs: dict[tuple[Action, str], dict[str, str]] = defaultdict(dict)
        self._hidden: set[str] = set()
        expressions = []
        for rule in rules.every(snapshot.txn):
            if rule.other_key:
                self._pairs[rule.action, rule.key][rule.other_key] = rule.other
                self._pairs[rule.action, rule.other_key][rule.key] = rule.term
            elif rule.action == "pattern":
                expressions += _expressions(rule.term)
            else:
                self._hidden.add(rule.key)
                if rule.action == "alias":
                    self.aliases[rule.key] = rule.other
        self._patterns = re.compile("|".join(dict.fromkeys(expressions))) if expressions else None

    def hides(self, key: str) -> bool:
        """Whether a term is never shown: it is blocked, matches a pattern, or is read as another."""
        return key in self._hidden or bool(self._patterns and self._patterns.match(key))

    def paired(self, action: Action, key: str) -> dict[str, str]:
        """The key and the owner's spelling of each term that has such a rule with this one."""
        return self._pairs.get((action, key), {})

    def keys(self, action: Action) -> list[str]:
        """The keys that are in a pair with such a rule."""
        return [key for kind, key in self._pairs if kind == action]


@remembered()
def rulebook(snapshot: Snapshot) -> Rulebook:
    return Rulebook(snapshot)
