"""Descriptions that the user gives."""

from csm_search.store.snapshot import Snapshot


def carry_over(old: Snapshot, new: Snapshot) -> None:
    """During a rebuild, analyse the old file's glossaries again into the new one, whose transaction writes."""
