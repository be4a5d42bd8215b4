"""Signs that a folder is not the one that was indexed, so that reading it could leak or lose text."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from csm_search.documents import Problem
from csm_search.formats.sites.site import DATED_NAME
from indexer.sources.options import keep_text_out, merged, named_folders
from indexer.sources.paths import lineage, within
from indexer.sources.roots import Root, Roots
from indexer.syncing.walking import File, Walk

Refusal = tuple[Problem, list[File]]
"""What is wrong, and the files that wait until it is cleared up."""

# With fewer files than this, ordinary editing can replace them all.
_MANY_FILES = 10


def renamed(
    roots: Roots, files: Collection[File], given: Collection[str], options: Mapping[str, Any]
) -> Iterator[Refusal]:
    """A folder that options keep text out of has gone, and another folder is new."""
    missing = [
        (root, folder)
        for root in roots
        for folder in sorted(_restricted(root).intersection(root.restricted))
        if not os.path.exists(os.path.join(root.location, folder))
        # It is safe if a new path is given with the old one's options.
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


def swapped(roots: Roots, files: Collection[File], given: Mapping[str, str]) -> Iterator[Refusal]:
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


def emptied(location: str, walk: Walk, missing: Iterable[str]) -> bool:
    """Whether a given path has lost all its content, as after a failed build or export."""
    if not os.path.isdir(location):
        return location not in walk.empty and os.path.getsize(location) == 0
    if location not in walk.empty or not (had := {_undated(at) for at in missing if within(at, location)}):
        return False
    # If one of its files has only moved to where it stays out, no build has failed.
    folders = [location, *(f"{above}/_drafts" for above in lineage(location))]
    return had.isdisjoint(_undated(name) for top in folders for *_, names in os.walk(top) for name in names)


def _undated(path: str) -> str:
    """A file's own name. A post loses the date in it when it becomes a draft."""
    name = os.path.basename(path)
    return dated[2] if (dated := DATED_NAME.match(name)) else name


def remember_restricted(roots: Roots, trusted: Collection[str]) -> None:
    """Note the restricted folders that exist. One that has gone is forgotten only below a trusted path."""
    for root in roots:
        top = roots.around(root.location)[-1].location
        kept = () if any(folder in trusted for folder in lineage(top)) else root.restricted
        root.restricted = sorted(
            folder
            for folder in _restricted(root)
            if folder in kept or os.path.isdir(os.path.join(root.location, folder))
        )


def _restricted(root: Root) -> set[str]:
    """The folders that the root's options keep text out of, whether or not they exist."""
    return {"", *named_folders(root.options)} if keep_text_out(root.options) else set()


def _repeats(options: Mapping[str, Any], root: Root) -> bool:
    """Whether the options keep out all that the root's do."""
    given = merged({}, options)
    return all(
        set(value) <= set(given.get(name, ())) if isinstance(value, list) else value == given.get(name)
        for name, value in keep_text_out(root.options).items()
    )
