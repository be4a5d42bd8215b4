"""A test collection: its documents, topics and judgments, found in a BEIR or TREC folder."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.judgments import Judgments, read_judgments
from csm_search.formats.names import format_of
from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import read_file
from csm_search.formats.topics import read_topics

Location = str | os.PathLike[str]

_QRELS = re.compile(r"qrel|judge?ment", re.IGNORECASE)
_TOPICS = re.compile(r"topic|quer(?:y|ies)", re.IGNORECASE)
_DOCUMENTS = re.compile(r"corpus|collection|\Adoc|\.(?:trec|sgml?)(?:\.gz)?\Z", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Collection:
    name: str
    files: tuple[Path, ...]
    """Those that hold the documents."""
    topics: dict[str, str]
    judgments: Judgments


def read_collection(
    folder: Location | None = None,
    *,
    documents: Sequence[Location] = (),
    topics: Location | None = None,
    qrels: Location | None = None,
    split: str = "test",
    topic_fields: Sequence[str] = ("title",),
) -> Collection:
    """Read the topics and judgments. Whatever is not given is looked for in the folder, by its name."""
    if folder is not None and not Path(folder).is_dir():
        raise InputError(f"{folder} is not a folder")
    entries = [] if folder is None else _entries(Path(folder))
    judged = [path for path in entries if _QRELS.search(path.name)]
    asked = [path for path in entries if _TOPICS.search(path.name) and path not in judged]
    held = [path for path in entries if _DOCUMENTS.search(path.name) and path not in judged + asked]
    qrels_file = Path(qrels or _only(_of_split(files_in(judged), split), "qrels", folder))
    topics_file = Path(topics or _only(_of_split(files_in(asked), split), "topics", folder))
    named = {qrels_file.resolve(), topics_file.resolve()}
    files = [path for path in files_in(documents or held) if path.resolve() not in named]
    if not files:
        raise InputError(f"found no documents in {folder or 'what was given'}. Name them with --documents")
    queries = read_topics(topics_file, topic_fields)
    judgments = read_judgments(qrels_file)
    # TREC's early topics are numbered 051 and judged as 51.
    queries = {
        topic.lstrip("0") if _is_padded(topic, queries, judgments) else topic: text
        for topic, text in queries.items()
    }
    if not queries.keys() & judgments.keys():
        raise InputError(
            f"{qrels_file}: no query id matches a topic of {topics_file}. "
            f"The qrels have {examples(judgments)}, and the topics {examples(queries)}"
        )
    name = Path(folder).resolve().name if folder is not None else files[0].name.partition(".")[0]
    return Collection(name, tuple(files), queries, judgments)


def read_corpus(files: Iterable[Path]) -> Iterator[Document]:
    """The files' documents. An experiment on part of a corpus would mislead, so any fault stops it."""
    seen: set[str] = set()
    for path in files:
        for item in read_file(path, ReadOptions(format=format_of(path.name) or "trec")):
            if isinstance(item, Problem):
                raise InputError(str(Problem(str(path), item.cause, item.line)))
            if item.id in seen:
                raise InputError(f"{path}: the document id {item.id!r} is used twice")
            seen.add(item.id)
            yield item


def files_in(locations: Iterable[Location]) -> list[Path]:
    """The files themselves, and those below the folders."""
    return [
        file
        for path in map(Path, locations)
        for file in (files_in(_entries(path)) if path.is_dir() else [path])
    ]


def examples(ids: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in sorted(ids)[:3])


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _is_padded(topic: str, topics: dict[str, str], judgments: Judgments) -> bool:
    return topic not in judgments and topic.lstrip("0") in judgments and topic.lstrip("0") not in topics


def _of_split(files: list[Path], split: str) -> list[Path]:
    """Those of the split. A lone file serves, unless it is another split's."""
    parts = {path: set(re.split(r"[._-]", path.name.lower())) for path in files}
    return [path for path in files if split.lower() in parts[path]] or [
        path for path in files if not parts[path] & {"train", "dev", "test"}
    ]


def _only(files: list[Path], what: str, folder: Location | None) -> Path:
    if len(files) != 1:
        found = f"several {what} files ({examples(path.name for path in files)})" if files else f"no {what}"
        raise InputError(
            f"found {found} in {folder or 'what was given'}. Name the file with --{what}, or choose a --split"
        )
    return files[0]
