"""Synonyms for Meilisearch, and in Solr's format, which Elasticsearch and OpenSearch read too."""

import json
import re
from collections import defaultdict
from typing import BinaryIO

from csm_search import Index


def _one_line(term: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", term).split())


def _synonyms(index: Index) -> tuple[list[list[str]], list[tuple[str, str]]]:
    """The groups, and each alias with what it means."""
    groups = [list(map(_one_line, group.terms)) for group in index.synonym_groups()]
    aliases = [rule for rule in index.rules() if rule.action == "alias"]
    return groups, [(_one_line(rule.term), _one_line(rule.other or "")) for rule in aliases]


def export_solr(index: Index, file: BinaryIO) -> int:
    """Write a line for each group and each alias. Returns the number of terms."""

    def listed(*terms: str) -> str:
        return ", ".join(re.sub(r"[\\,=#]", r"\\\g<0>", term) for term in terms)

    groups, aliases = _synonyms(index)
    # An alias keeps its own word, so that a page which has that is still found.
    lines = [listed(*group) for group in groups] + [f"{listed(a)} => {listed(a, b)}" for a, b in aliases]
    file.write("".join(line + "\n" for line in sorted(lines)).encode(errors="replace"))
    return len({term for group in groups for term in group} | dict(aliases).keys())


def export_meilisearch(index: Index, file: BinaryIO) -> int:
    """Write the JSON of an index's `synonyms` setting. Returns the number of terms."""
    groups, aliases = _synonyms(index)
    others: dict[str, set[str]] = defaultdict(set)
    for term, meant in [*((term, other) for group in groups for term in group for other in group), *aliases]:
        if term != meant:
            others[term].add(meant)
    setting = {term: sorted(others[term]) for term in sorted(others)}
    file.write((json.dumps(setting, ensure_ascii=False, indent=1) + "\n").encode(errors="replace"))
    return len(setting)
