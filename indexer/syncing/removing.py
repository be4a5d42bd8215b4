"""Remove documents by id, or whole files and folders by name or path."""

import os
from collections.abc import Sequence

from csm_search import Changes, Index, Problem, Source
from indexer.sources.moves import find_roots
from indexer.sources.names import FILE
from indexer.sources.options import keep_text_out
from indexer.sources.paths import within
from indexer.sources.roots import Roots
from indexer.syncing.updating import Update


def remove_targets(index: Index, targets: Sequence[str]) -> Changes:
    """A record's id wins over a folder of the same name. A page goes with all of its sections."""
    with index.writing():
        roots = Roots(index)
        find_roots(roots)
        ids, files, problems = [], [], []
        forgotten: list[str] = []
        for target in targets:
            if target not in roots.known and index.document(target) is not None:
                ids.append(target)
                continue
            name = target.rstrip("/")
            locations = [root.location for root in roots if name and root.name == name]
            found = [file for file in roots.known if name and within(file, name)]
            if target and not (found or locations):
                locations = [os.path.realpath(target)]
            for location in locations:
                found += [file for file in roots.known if within(roots.locate(file), location)]
            if not (found or any(map(roots.at, locations))):
                problems.append(Problem(target, "not in the index"))
            files += found
            forgotten += locations
        update = Update(index)
        update.report.take(update.load(Source(FILE + name, (), prune=True) for name in dict.fromkeys(files)))
        for location in forgotten:
            _forget(roots, location)
        roots.save()
        update.restore_replaced()
        update.remove(ids)
    return Changes(added=update.report.added, removed=update.report.removed, problems=tuple(problems))


def _forget(roots: Roots, location: str) -> None:
    """Drop the roots at a location, except those whose excludes a root around them still needs."""
    covered = any(root.location != location for root in roots.around(location))
    for root in [root for root in roots if within(root.location, location)]:
        if not (covered and keep_text_out(root.options) and os.path.exists(root.location)):
            roots.forget(root)
