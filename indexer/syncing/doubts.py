"""Hold back new files when a folder seems to be renamed out of its excludes, or swapped for another."""

import os
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from csm_search.documents import Problem
from indexer.sources.options import keep_text_out, merged, named_folders
from indexer.sources.paths import lineage, within
from indexer.sources.roots import Root, Roots
from indexer.syncing.walking import File

Doubt = tuple[Problem, list[File]]
"""What is wrong, and the files that wait until it is cleared up."""

# With fewer files than this, ordinary editing can replace them all.
_MANY_FILES = 10


def renamed(
    roots: Roots, files: Collection[File], given: Collection[str], options: Mapping[str, Any]
) -> Iterator[Doubt]:
    """A folder that options keep text out of has gone, and another folder is new."""
    missing = [
        (root, folder)
        for root in roots
        for folder in sorted(_guarded(root).intersection(root.guarded))
        if not os.path.exists(os.path.join(root.location, folder))
        # There is no doubt if a new path is given with the old one's options.
        if any(within(root.location, at) for at in given) or not _repeats(options, root)
    ]
    old = {folder for name in (roots.known if missing else ()) for folder in lineage(roots.locate(name))}
    if missing and (new := [file for file in files if os.path.dirname(file.location) not in old]):
        root, folder = missing[0]
        cause = (
            f"had text that is kept out, and has gone, while {os.path.dirname(new[0].name) or '.'} is new. "
            "So no new folder was read. If it was renamed, exclude that text under the new name. "
            "Then run the command again with --force"
        )
        yield Problem("/".join(filter(None, (root.name, folder))) or ".", cause), new


def swapped(roots: Roots, files: Collection[File], given: Mapping[str, str]) -> Iterator[Doubt]:
    """A given folder has files, but none of the many that it had."""
    if all(file.name in roots.known for file in files):
        return
    places = [roots.locate(name) for name in roots.known]
    for location in filter(os.path.isdir, given):
        had = [os.path.basename(place) for place in places if within(place, location)]
        now = [file for file in files if within(file.location, location)]
        has = {os.path.basename(file.location) for file in now}
        if has and len(had) >= _MANY_FILES and has.isdisjoint(had):
            cause = (
                f"has none of the {len(had):,} files that were indexed, so it was not read. "
                "If it is the right folder, run the command again with --force"
            )
            yield Problem(given[location], cause), now


def note_guarded(roots: Roots, settled: Collection[str]) -> None:
    """Remember which guarded folders exist. Below a `settled` location, the others were only deleted."""
    for root in roots:
        top = roots.around(root.location)[-1].location
        unsure = root.guarded if not any(folder in settled for folder in lineage(top)) else ()
        root.guarded = sorted(
            folder
            for folder in _guarded(root)
            if folder in unsure or os.path.isdir(os.path.join(root.location, folder))
        )


def _guarded(root: Root) -> set[str]:
    return {"", *named_folders(root.options)} if keep_text_out(root.options) else set()


def _repeats(options: Mapping[str, Any], root: Root) -> bool:
    """Whether the options keep out all that the root's do."""
    given = merged({}, options)
    return all(
        set(value) <= set(given.get(name, ())) if isinstance(value, list) else value == given.get(name)
        for name, value in keep_text_out(root.options).items()
    )
