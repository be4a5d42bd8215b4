"""A SKOS concept scheme in Turtle."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import BinaryIO
from urllib.parse import quote

from csm_search import InputError
from csm_web.exports.entries import Entry, Kind

_ABSOLUTE_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]+")
_JAPANESE = re.compile("[々ぁ-ヿ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
# Inside a Turtle string, these four are all that must be escaped.
_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r"})
_DEFAULT_BASE = "urn:csm-search:term:"


def export_skos(entries: Iterable[Entry], file: BinaryIO, base: str | None = None) -> int:
    """Write a concept for each term that has a relation, named below `base`. Returns their number."""
    base = base or _DEFAULT_BASE
    if not _ABSOLUTE_IRI.fullmatch(base):
        raise InputError(f"the base {base!r} is not an absolute IRI, such as https://example.org/terms/")
    prefix = base if base.endswith(("/", "#", ":")) else f"{base}/"
    every = list(entries)
    statements = _statements(every)
    concepts = [entry for entry in every if entry.key in statements]
    names = {entry.key: f"<{prefix}{quote(entry.key, safe='')}>" for entry in concepts}

    file.write(b"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n")
    file.write(f"<{base}> a skos:ConceptScheme .\n".encode())
    for entry in concepts:
        lines = [
            f"\n{names[entry.key]} a skos:Concept",
            f"skos:inScheme <{base}>",
            f"skos:prefLabel {_label(entry.term)}",
            *(f"skos:altLabel {_label(spelling)}" for spelling in entry.spellings[1:]),
            *(f"skos:{kind} {names[other]}" for kind, other in statements[entry.key]),
        ]
        file.write(" ;\n    ".join(lines).encode() + b" .\n")
    return len(concepts)


def _label(spelling: str) -> str:
    language = "ja" if _JAPANESE.search(spelling) else "en"
    return f'"{spelling.translate(_ESCAPES)}"@{language}'


def _statements(entries: list[Entry]) -> dict[str, list[tuple[Kind, str]]]:
    """Each term's relations. SKOS forbids `related` between a concept and any concept above it."""
    links = {
        (entry.key, offer.key) if offer.kind == "broader" else (offer.key, entry.key)
        for entry in entries
        for offer in entry.offers
        if offer.kind != "related" and offer.steps == 1
    }
    above: dict[str, set[str]] = {}
    statements: dict[str, list[tuple[Kind, str]]] = {}
    for narrow, broad in sorted(links):
        # The hierarchy has no cycle, but two of its names may be one concept, and a writer may be at work.
        if narrow not in _ancestors(above, broad):
            above.setdefault(narrow, set()).add(broad)
            statements.setdefault(narrow, []).append(("broader", broad))
            statements.setdefault(broad, []).append(("narrower", narrow))
    ancestors = lru_cache(maxsize=10_000)(partial(_ancestors, above))
    for entry in entries:
        for other in (offer.key for offer in entry.offers if offer.kind == "related"):
            if other not in ancestors(entry.key) and entry.key not in ancestors(other):
                statements.setdefault(entry.key, []).append(("related", other))
                statements.setdefault(other, [])
    return statements


def _ancestors(above: dict[str, set[str]], key: str) -> set[str]:
    """The term, and all that is above it at any distance."""
    seen, waiting = {key}, [key]
    while waiting:
        new = above.get(waiting.pop(), set()) - seen
        seen |= new
        waiting += new
    return seen
