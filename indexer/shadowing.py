"""Of the files that give the same id, the last has it, whichever of them a run happens to read."""

import hashlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from csm_search.documents import Source, SourceState
from indexer.roots import FILE
from indexer.walking import File


def yielding(sources: Iterable[Source], files: Sequence[File], exact: Container[str]) -> Iterator[Source]:
    """Make each source leave its ids to later files, if those are `exact`: they give all that they hold."""
    places = {FILE + file.name: at for at, file in enumerate(files)}

    def is_later(place: int, other: str) -> bool:
        return places.get(other, -1) > place and other.removeprefix(FILE) in exact

    return (replace(source, yields_to=partial(is_later, places[source.name])) for source in sources)


def claimants(files: Sequence[File], states: Mapping[str, SourceState], read: Container[str]) -> list[File]:
    """The files to read again, since one of the records that they lost may be theirs by now."""
    found: list[File] = []
    for file in files:
        state = states.get(file.name)
        # Nothing yields to a file with gone records, so it has to take its others back.
        if state and ((state.shadowed and file.name not in read) or (state.gone and found)):
            found.append(file)
    return found


def standing(files: Sequence[File], states: Mapping[str, SourceState]) -> str:
    """Changes whenever an id that the files share may have to change hands."""
    return hashlib.sha256(ascii([(file.name, states.get(file.name)) for file in files]).encode()).hexdigest()
