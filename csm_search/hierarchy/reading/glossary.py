"""Descriptions that the user gives."""

from collections.abc import Iterable, Sequence
from functools import partial

from csm_search.documents import Changes, Problem
from csm_search.errors import InputError
from csm_search.hierarchy.reading.analysis import entry
from csm_search.parallel import ordered_map
from csm_search.store import descriptions
from csm_search.store.descriptions import Description
from csm_search.store.directory import Directory
from csm_search.store.snapshot import Snapshot
from csm_search.text.term_list import term_list

MAX_HEADWORD_CHARACTERS = 500
MAX_TEXT_CHARACTERS = 1_000_000
_JOB_PAIRS = 2_000

Pair = tuple[str, str]


def describe(directory: Directory, given: Iterable[Pair | Problem], source: str) -> Changes:
    """Add descriptions in one commit. A named source's replace its old ones, unless it gives a `Problem`."""
    pairs: dict[bytes, Pair] = {}
    problems = []
    for number, item in enumerate(given, 1):
        if isinstance(item, Problem):
            problems.append(item)
        else:
            pair = _checked(item, number)
            pairs[descriptions.identify(*pair, harvested=False)] = pair
    owner = descriptions.glossary_key(source)
    held, listed = directory.read(
        lambda txn: (set(descriptions.owned(txn, owner)), Snapshot(txn).term_list())
    )
    new = analysed([pair for digest, pair in pairs.items() if digest not in held], listed)
    gone = held - pairs.keys() if source and not problems else set()
    if new or gone:
        size = sum(3 * len(packed) + 20 * len(rows) for _, packed, rows in new)
        directory.write(lambda txn: descriptions.put_glossary(txn, owner, new, gone), size)
    return Changes(
        added=len(new), unchanged=len(held & pairs.keys()), removed=len(gone), problems=tuple(problems)
    )


def excess(headword: str, text: str) -> str:
    """Why a description is too long. Empty if it is not."""
    if len(headword) <= MAX_HEADWORD_CHARACTERS and len(text) <= MAX_TEXT_CHARACTERS:
        return ""
    return (
        f"the entry for {headword[:40]!r} is too long: a headword may have "
        f"{MAX_HEADWORD_CHARACTERS:,} characters and a text {MAX_TEXT_CHARACTERS:,}"
    )


def _checked(item: object, number: int) -> Pair:
    if not (isinstance(item, tuple | list) and len(item) == 2 and all(isinstance(p, str) for p in item)):
        raise InputError(f"description {number} is not a pair of strings (headword, text)")
    headword, text = item[0].strip(), item[1].strip()
    if not headword or not text:
        raise InputError(f"description {number} has an empty {'text' if headword else 'headword'}")
    if cause := excess(headword, text):
        raise InputError(f"description {number}: {cause}")
    return headword, text


def analysed(pairs: Sequence[Pair], listed: tuple[str, ...]) -> list[Description]:
    jobs = (pairs[start : start + _JOB_PAIRS] for start in range(0, len(pairs), _JOB_PAIRS))
    return [new for done in ordered_map(partial(_analyse, listed), jobs) for new in done]


def _analyse(listed: tuple[str, ...], pairs: Sequence[Pair]) -> list[Description]:
    return [descriptions.encode(entry(*pair, term_list(listed), harvested=False)) for pair in pairs]
