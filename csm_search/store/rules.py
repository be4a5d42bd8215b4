"""The owner's pins and blocks, kept under the key of each term that they concern."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from csm_search.store.codecs import pack, text_key, unpack
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

Action = Literal["pin", "block"]


class StoredRule(NamedTuple):
    action: Action
    key: str
    term: str
    """As the owner typed it."""
    other_key: str
    """Empty for a block of the term everywhere."""
    other: str


def of_term(txn: Transaction, key: str) -> list[StoredRule]:
    """The rules that concern a term, each with that term first."""
    packed = txn.get(Table.TERM_RULES, text_key(key))
    return [] if packed is None else [StoredRule(*fields) for fields in unpack(packed)]


def every(txn: Transaction) -> Iterator[StoredRule]:
    """A pair's rule comes twice, once from each side."""
    return (StoredRule(*fields) for _, packed in txn.items(Table.TERM_RULES) for fields in unpack(packed))


def put(txn: Transaction, rule: StoredRule) -> None:
    """Store a rule in place of any on the same term or pair."""
    for side in _sides(rule):
        _save(txn, side.key, [*_without(txn, side), side])


def delete(txn: Transaction, rule: StoredRule) -> None:
    for side in _sides(rule):
        _save(txn, side.key, _without(txn, side))


def faults(txn: Transaction) -> Iterator[str]:
    for rule in every(txn):
        if any(side not in of_term(txn, side.key) for side in _sides(rule)):
            yield f"the {rule.action} of {rule.term!r} is not stored under each of its terms"


def _sides(rule: StoredRule) -> list[StoredRule]:
    mirrored = StoredRule(rule.action, rule.other_key, rule.other, rule.key, rule.term)
    return [rule, mirrored] if rule.other_key else [rule]


def _without(txn: Transaction, rule: StoredRule) -> list[StoredRule]:
    return [old for old in of_term(txn, rule.key) if old.other_key != rule.other_key]


def _save(txn: Transaction, key: str, kept: list[StoredRule]) -> None:
    if kept:
        txn.put(Table.TERM_RULES, text_key(key), pack(kept))
    else:
        txn.delete(Table.TERM_RULES, text_key(key))
