"""A SKOS concept scheme in Turtle."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import BinaryIO
from urllib.parse import quote

from rdflib import RDF, SKOS, Graph, Literal, URIRef

from csm_search import InputError
from csm_web.exports.entries import Entry

_ABSOLUTE_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]+")
_JAPANESE = re.compile("[々ぁ-ヿ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
# A graph takes about a kilobyte a statement. Turtle documents can be joined, so each holds only a few.
_CONCEPTS_PER_GRAPH = 1_000
_DEFAULT_BASE = "urn:csm-search:term:"


def export_skos(entries: Iterable[Entry], file: BinaryIO, base: str | None = None) -> int:
    """Write a concept for each term that has a relation, named below `base`. Returns their number."""
    base = base or _DEFAULT_BASE
    if not _ABSOLUTE_IRI.fullmatch(base):
        raise InputError(f"the base {base!r} is not an absolute IRI, such as https://example.org/terms/")
    scheme = URIRef(base)
    prefix = base if base.endswith(("/", "#", ":")) else f"{base}/"
    every = list(entries)
    statements = _statements(every)
    concepts = [entry for entry in every if entry.key in statements]
    names = {entry.key: URIRef(prefix + quote(entry.key, safe="")) for entry in concepts}

    graph = Graph().add((scheme, RDF.type, SKOS.ConceptScheme))
    for done, entry in enumerate(concepts, 1):
        concept = names[entry.key]
        graph.add((concept, RDF.type, SKOS.Concept)).add((concept, SKOS.inScheme, scheme))
        for spelling in entry.spellings:
            label = Literal(spelling, lang="ja" if _JAPANESE.search(spelling) else "en")
            graph.add((concept, SKOS.prefLabel if spelling == entry.term else SKOS.altLabel, label))
        for relation, other in statements[entry.key]:
            graph.add((concept, relation, names[other]))
        if done % _CONCEPTS_PER_GRAPH == 0:
            graph.serialize(file, format="turtle")
            graph = Graph()
    graph.serialize(file, format="turtle")
    return len(concepts)


def _statements(entries: list[Entry]) -> dict[str, list[tuple[URIRef, str]]]:
    """Each term's relations. SKOS forbids `related` between a concept and any concept above it."""
    links = {
        (entry.key, offer.key) if offer.kind == "broader" else (offer.key, entry.key)
        for entry in entries
        for offer in entry.offers
        if offer.kind != "related" and offer.steps == 1
    }
    above: dict[str, set[str]] = {}
    statements: dict[str, list[tuple[URIRef, str]]] = {}
    for narrow, broad in sorted(links):
        # The hierarchy has no cycle, but two of its names may be one concept, and a writer may be at work.
        if narrow not in _ancestors(above, broad):
            above.setdefault(narrow, set()).add(broad)
            statements.setdefault(narrow, []).append((SKOS.broader, broad))
            statements.setdefault(broad, []).append((SKOS.narrower, narrow))
    ancestors = lru_cache(maxsize=10_000)(partial(_ancestors, above))
    for entry in entries:
        for other in (offer.key for offer in entry.offers if offer.kind == "related"):
            if other not in ancestors(entry.key) and entry.key not in ancestors(other):
                statements.setdefault(entry.key, []).append((SKOS.related, other))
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
