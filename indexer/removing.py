"""Remove documents by id, or whole files and folders by name or path."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from csm_search.documents import Changes, Problem, Source
from indexer.report import Report
from indexer.roots import FILE, Roots, within
from indexer.updating import Update, file_states

if TYPE_CHECKING:
    from csm_search import Index


def remove_targets(index: "Index", targets: Sequence[str]) -> Changes:
    """A record's id wins over a folder of the same name. A page goes with all of its sections."""
    with index.writing():
        roots, known = Roots(index), file_states(index)
        ids, files, problems = [], [], []
        forgotten: list[str] = []
        for target in targets:
            if target not in known and index.document(target) is not None:
                ids.append(target)
                continue
            name = target.rstrip("/")
            locations = [root.location for root in roots if name and root.name == name]
            found = [file for file in known if name and within(file, name)]
            if target and not (found or locations):
                locations = [os.path.realpath(target)]
                found = roots.names_under(locations, known)
            if not (found or any(map(roots.at, locations))):
                problems.append(Problem(target, "not in the index"))
            files += found
            forgotten += locations
        report = Report()
        report.take(index.load(Source(FILE + name, (), prune=True) for name in dict.fromkeys(files)))
        for location in forgotten:
            roots.forget(location)
        roots.save()
        Update(index, False, report, lambda *_: None).restore_shadowed()
        report.take(index.remove(ids))
    return Changes(added=report.added, removed=report.removed, problems=tuple(problems))
