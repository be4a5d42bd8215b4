"""Sharded JSON that `<csm-related>` reads from any file server."""

import json
import re
import tempfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike
from pathlib import Path

from csm_search import Hit, InputError
from csm_web.exports.entries import KINDS, TITLE_CHARACTERS, Entry
from csm_web.exports.spellings import fold

MANIFEST = "csm-terms.json"
SCRIPT = "csm-related.js"
_OUR_NAMES = re.compile(r"csm-terms(-\d+-\d+)?\.json|csm-related\.js")
_CUTTABLE = re.compile(r"\W|[^\x00-\x7f]")
_JSON_OPENING = b'{"csm-terms":1,'
_OUR_OPENINGS = (_JSON_OPENING, b"/*! csm-search ")
# A look-up of two words is to stay under 20 KB. It reads five shards at most: one for the whole, and for
# each word one for its spelling and one for its record.
_SHARD_BYTES = 3_900
# With fewer records to a shard, long ones would only multiply the files, which hosts limit.
_FEW_RECORDS = 8


@dataclass(frozen=True, slots=True)
class StaticExport:
    terms: int
    spellings: int
    files: int
    bytes: int
    largest_shard: int


def export_static(
    entries: Iterable[Entry], folder: str | PathLike[str], similar: Mapping[str, Sequence[Hit]] | None = None
) -> StaticExport:
    """Write the terms, any `similar_lists` and the element's script, replacing only an earlier export."""
    folder = Path(folder)
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    earlier = [file for file in folder.iterdir() if _OUR_NAMES.fullmatch(file.name)]
    for file in earlier:
        if not (file.is_file() and file.read_bytes().startswith(_OUR_OPENINGS)):
            raise InputError(f"{file} is not from an earlier export. Move it, or name another folder")

    every = list(entries)
    useful = [entry for entry in every if entry.offers or entry.pages]
    records = _records(useful)
    # The element looks up the words of a text that it cannot find. An empty record stops that for a term.
    cuttable = {fold(term) for entry in every for term in entry.spellings if _CUTTABLE.search(term)}
    empty = {folded: _member(folded, None) for folded in sorted(cuttable) if folded not in records}
    # A page's key has a slash, and a folded spelling has none.
    pages = {
        key: _member(key, [(hit.title[:TITLE_CHARACTERS], hit.url, hit.shared) for hit in hits])
        for key, hits in sorted((similar or {}).items())
    }
    shards = _shards(records | empty | pages)
    script = (files("csm_web") / "assets" / SCRIPT).read_bytes()
    # The manifest comes last, so that a live site never names a shard that is not there yet.
    contents = {f"csm-terms-{len(shards)}-{number}.json": shard for number, shard in enumerate(shards)}
    contents[SCRIPT] = script.replace(b'new URL("api",', f'new URL("{MANIFEST}",'.encode())
    contents[MANIFEST] = _JSON_OPENING + b'"shards":%d}\n' % len(shards)
    _replace(folder, earlier, contents)
    size = sum(map(len, contents.values()))
    return StaticExport(len(useful), len(records), len(contents), size, max(map(len, shards)))


def _records(entries: list[Entry]) -> dict[str, bytes]:
    """Each folded spelling's JSON member. Of two terms that fold alike, the commoner is found."""
    entries = sorted(entries, key=lambda entry: -entry.documents)
    owners: dict[str, Entry] = {}
    for entry in entries:
        for spelling in entry.spellings:
            owners.setdefault(fold(spelling), entry)
    for entry in entries:
        for spelling in entry.unseen:
            owners.setdefault(fold(spelling), entry)
    owners.pop("", None)

    # A term's record is written once, and its other spellings name the one that has it.
    homes: dict[str, str] = {}
    members = {}
    for folded, entry in owners.items():
        home = homes.setdefault(entry.key, folded)
        members[folded] = _member(folded, _record(entry) if home == folded else home)
    for entry in entries:
        for folded in set(map(fold, entry.aliases)) - {"", *map(fold, entry.spellings)}:
            members[folded] = _member(folded, {"meant": entry.term})
    return dict(sorted(members.items()))


def _member(name: str, value: object) -> bytes:
    return json.dumps({name: value}, ensure_ascii=False, separators=(",", ":"))[1:-1].encode()


def _record(entry: Entry) -> list[object]:
    lists = [[offer.term for offer in entry.offers if offer.kind == kind] for kind in KINDS]
    return [*lists, entry.documents, *([entry.pages] if entry.pages else [])]


def _shards(records: dict[str, bytes]) -> list[bytes]:
    """The fewest shards, a power of two, that are all small enough. A spelling's CRC-32 picks its shard."""
    members = [(zlib.crc32(folded.encode()), member) for folded, member in records.items()]
    count = 1
    while True:
        groups: list[list[bytes]] = [[] for _ in range(count)]
        for checksum, member in members:
            groups[checksum % count].append(member)
        # One line: `sync` over the built site would take several for damaged JSON Lines.
        shards = [_JSON_OPENING + b'"terms":{%s}}\n' % b",".join(group) for group in groups]
        if max(map(len, shards)) <= _SHARD_BYTES or count * _FEW_RECORDS >= len(members):
            return shards
        count *= 2


def _replace(folder: Path, earlier: list[Path], contents: dict[str, bytes]) -> None:
    """Nothing is replaced until all is written. Unchanged files keep their dates, for deploys and caches."""
    kept = {file.name for file in earlier if contents.get(file.name) == file.read_bytes()}
    changed = [name for name in contents if name not in kept]
    with tempfile.TemporaryDirectory(prefix=".csm-terms-", dir=folder) as staging:
        for name in changed:
            Path(staging, name).write_bytes(contents[name])
        for name in changed:
            Path(staging, name).replace(folder / name)
    for file in earlier:
        if file.name not in contents:
            file.unlink()
