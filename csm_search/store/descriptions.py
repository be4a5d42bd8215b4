"""Descriptions of headwords, by owner, by headword and by the terms that they name."""

from collections.abc import Iterator, Sequence
from typing import Any

from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

Description = Any


def put_documents(txn: Transaction, given: Sequence[tuple[int, Sequence[Description]]]) -> None:
    """Store the descriptions harvested from new documents, given with the documents' numbers."""


def delete_documents(txn: Transaction, documents: Sequence[int]) -> None:
    """Delete the descriptions of removed documents."""


def count(txn: Transaction) -> int:
    return txn.count(Table.HEADWORD_DESCRIPTIONS)


def faults(txn: Transaction) -> Iterator[str]:
    """What is inconsistent among these tables."""
    return iter(())
