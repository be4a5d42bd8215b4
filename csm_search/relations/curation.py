"""Pins and blocks: the owner's last word on what is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.relations.query import Query, term_key
from csm_search.store import rules
from csm_search.store.cache import remembered
from csm_search.store.rules import Action, StoredRule
from csm_search.store.snapshot import Snapshot
from csm_search.store.transaction import Transaction
from csm_search.text.words import key_of


@dataclass(frozen=True, slots=True)
class Rule:
    action: Action
    term: str
    other: str | None
    """None for a term that is blocked everywhere."""


def rule_for(txn: Transaction, action: Action, term: str, other: str | None) -> StoredRule:
    snapshot = Snapshot(txn)
    for text in (term, other):
        if text is not None and not term_key(snapshot, text):
            raise InputError(f"{text!r} holds no word")
    rule = restate(snapshot, StoredRule(action, "", term.strip(), "", (other or "").strip()))
    if rule.key == rule.other_key:
        raise InputError(f"{term!r} and {other!r} are one term")
    return rule


def restate(snapshot: Snapshot, rule: StoredRule) -> StoredRule:
    """The rule with the keys that today's analyzer and term list give."""
    return rule._replace(key=term_key(snapshot, rule.term), other_key=term_key(snapshot, rule.other))


def withdraw(txn: Transaction, rule: StoredRule) -> bool:
    """Delete the rule, and say whether it was there."""
    held = any(
        (old.action, old.other_key) == (rule.action, rule.other_key) for old in rules.of_term(txn, rule.key)
    )
    if held:
        rules.delete(txn, rule)
    return held


def listed_rules(snapshot: Snapshot) -> tuple[Rule, ...]:
    once = (rule for rule in rules.every(snapshot.txn) if not rule.other_key or rule.key < rule.other_key)
    ordered = sorted(once, key=lambda rule: (rule.key, rule.other_key))
    return tuple(Rule(rule.action, rule.term, rule.other or None) for rule in ordered)


def curation_for(snapshot: Snapshot, query: Query) -> "Curation":
    """The rules on the query as one term, and on each of its terms."""
    return Curation(
        snapshot, [query.key, *(key_of(query.words[part.start : part.end]) for part in query.parts)]
    )


@remembered()
def _blocked_everywhere(snapshot: Snapshot) -> tuple[bool, frozenset[str]]:
    """Whether there is any rule, and the keys that are never shown."""
    every = list(rules.every(snapshot.txn))
    return bool(every), frozenset(rule.key for rule in every if not rule.other_key)


class Curation:
    """The rules as they bear on one query, given the keys of its terms."""

    __slots__ = ("_blocked", "_everywhere", "pinned")

    def __init__(self, snapshot: Snapshot, keys: Sequence[str]) -> None:
        txn = snapshot.txn
        any_rules, self._everywhere = _blocked_everywhere(snapshot)
        mine = (
            [rule for key in keys for rule in rules.of_term(txn, key) if rule.other_key] if any_rules else []
        )
        self._blocked = {rule.other_key for rule in mine if rule.action == "block"}
        self.pinned = {
            rule.other_key: rule.other
            for rule in sorted(mine, key=lambda rule: rule.other_key)
            if rule.action == "pin"
            and not (self.blocks(rule.key) or self.blocks(rule.other_key) or rule.other_key in keys)
        }
        """The key and the owner's spelling of each term pinned to the query."""

    def blocks(self, key: str) -> bool:
        """Whether the term must not be offered for this query."""
        return key in self._everywhere or key in self._blocked
