"""The owner's rules, which pin, block and alias terms: making them, and applying them to a query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.relations.query import Query, term_key
from csm_search.relations.rulebook import folded_pattern, rulebook
from csm_search.store import rules
from csm_search.store.rules import Action, StoredRule
from csm_search.store.snapshot import Snapshot
from csm_search.store.transaction import Transaction
from csm_search.text.words import key_of


@dataclass(frozen=True, slots=True)
class Rule:
    action: Action
    term: str
    other: str | None
    """None for a pattern, and for a term that is blocked everywhere."""

    @classmethod
    def of(cls, rule: StoredRule) -> "Rule":
        return cls(rule.action, rule.term, rule.other or None)


@dataclass(frozen=True, slots=True)
class RuleChanges:
    added: tuple[Rule, ...]
    removed: tuple[Rule, ...]
    unchanged: int


def rule_for(txn: Transaction, action: Action, term: str, other: str | None) -> StoredRule:
    """The rule with the keys that today's analyzer and term list give."""
    snapshot = Snapshot(txn)
    sides = [(_key(snapshot, text), text.strip()) for text in ([term] if other is None else [term, other])]
    if action == "pattern":
        if other is not None:
            raise InputError("a pattern takes no second term")
        if "*" not in (key := folded_pattern(term)):
            raise InputError(f"the pattern {term!r} has no *")
        return StoredRule(action, key, term.strip(), "", "")
    if other is None:
        if action != "block":
            raise InputError(f"the {action} of {term!r} needs a second term")
        return StoredRule(action, *sides[0], "", "")
    if sides[0][0] == sides[1][0]:
        raise InputError(f"{term!r} and {other!r} are one term")
    if action == "alias":
        return StoredRule(action, *sides[0], "", other.strip())
    return StoredRule(action, *min(sides), *max(sides))


def _key(snapshot: Snapshot, text: str) -> str:
    if not (key := term_key(snapshot, text)):
        raise InputError(f"{text!r} holds no word")
    return key


def make(txn: Transaction, action: Action, term: str, other: str | None = None) -> None:
    """Store a rule in place of any on the same subject."""
    rules.put(txn, rule_for(txn, action, term, other))
    if action == "alias" and (chain := next(iter(chained_aliases(txn).values()), None)):
        raise InputError(chain)


def chained_aliases(txn: Transaction) -> dict[StoredRule, str]:
    """Each alias whose target is itself an alias, with an error message. Aliases are applied only once."""
    snapshot = Snapshot(txn)
    aliases = {rule.key: rule for rule in rules.every(txn) if rule.action == "alias"}
    return {
        rule: f"{rule.term!r} cannot be read as {rule.other!r} while that is read as {onward.other!r}"
        for rule in aliases.values()
        if (onward := aliases.get(term_key(snapshot, rule.other)))
    }


def unmake(txn: Transaction, action: Action, term: str, other: str | None = None) -> bool:
    """Delete a rule, and say whether it was there. An alias is named by its first term alone."""
    named = rule_for(txn, "block" if action == "alias" else action, term, other)._replace(action=action)
    stored = rules.on_subject(txn, named)
    if stored is None or stored.action != action:
        return False
    rules.delete(txn, stored)
    return True


def in_order(stored: Iterable[StoredRule]) -> tuple[Rule, ...]:
    return tuple(map(Rule.of, sorted(stored, key=lambda rule: (rule.key, rule.other_key, rule.action))))


def listed_rules(snapshot: Snapshot) -> tuple[Rule, ...]:
    return in_order(rules.every(snapshot.txn))


def curation_for(snapshot: Snapshot, query: Query) -> "Curation":
    """The rules on the query as one term, and on each of its terms."""
    return Curation(
        snapshot, [query.key, *(key_of(query.words[part.start : part.end]) for part in query.parts)]
    )


class Curation:
    """The rules as they bear on one query, given the keys of its terms."""

    __slots__ = ("_blocked", "_hides", "pinned")

    def __init__(self, snapshot: Snapshot, keys: Sequence[str]) -> None:
        book = rulebook(snapshot)
        self._hides = book.hides
        self._blocked = {other for key in keys for other in book.paired("block", key)}
        pins = (pin for key in keys if not self.blocks(key) for pin in book.paired("pin", key).items())
        self.pinned = {key: text for key, text in sorted(pins) if not (self.blocks(key) or key in keys)}
        """The key and the owner's spelling of each term pinned to the query."""

    def blocks(self, key: str) -> bool:
        """Whether the term must not be offered for this query."""
        return key in self._blocked or self._hides(key)
