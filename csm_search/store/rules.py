"""The owner's rules."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from csm_search.store.codecs import pack, text_key, unpack
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

Action = Literal["pin", "block", "synonym", "alias", "pattern"]


class StoredRule(NamedTuple):
    action: Action
    key: str
    term: str
    """As the owner typed it."""
    other_key: str
    """Only in a rule on a pair, and greater than `key`."""
    other: str

    @property
    def subject(self) -> bytes:
        """What it rules on. A subject has one rule at a time."""
        return text_key("\t".join((self.key, self.other_key, "" if self.other_key else self.action)))


def every(txn: Transaction) -> Iterator[StoredRule]:
    """In an order that does not depend on when they were made."""
    return (StoredRule(*unpack(packed)) for _, packed in txn.items(Table.TERM_RULES))


def on_subject(txn: Transaction, rule: StoredRule) -> StoredRule | None:
    packed = txn.get(Table.TERM_RULES, rule.subject)
    return None if packed is None else StoredRule(*unpack(packed))


def put(txn: Transaction, rule: StoredRule) -> None:
    txn.put(Table.TERM_RULES, rule.subject, pack(rule))


def delete(txn: Transaction, rule: StoredRule) -> None:
    txn.delete(Table.TERM_RULES, rule.subject)


def faults(txn: Transaction) -> Iterator[str]:
    for rule in every(txn):
        if on_subject(txn, rule) != rule:
            yield f"the {rule.action} of {rule.term!r} is not stored under its terms"
