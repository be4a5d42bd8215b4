"""A test collection: its documents, topics and judgments, found in a BEIR or TREC folder."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from csm_search.documents import Document, Problem
from csm_search.errors import InputError
from csm_search.formats.lists.collection import Judgments, read_judgments, read_topics
from csm_search.formats.options import MAX_PAGE_BYTES, ReadOptions, format_of
from csm_search.formats.reading import read_file
from csm_search.formats.records.fields import MissingField

Location = str | os.PathLike[str]

_QRELS = re.compile(r"qrel|judge?ment", re.IGNORECASE)
_TOPICS = re.compile(r"topic|quer(?:y|ies)", re.IGNORECASE)
_DOCUMENTS = re.compile(r"corpus|collection|\Adoc|\.(?:trec|sgml?)(?:\.gz)?\Z", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Collection:
    name: str
    files: tuple[Path, ...]
    """Those that hold the documents. None are needed if an index holds them."""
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
    qrels_file = Path(qrels or _choose(files_in(judged), "qrels", split, folder))
    topics_file = Path(topics or _choose(files_in(asked), "topics", split, folder))
    named = {qrels_file.resolve(), topics_file.resolve()}
    files = [path for path in files_in(documents or held) if path.resolve() not in named]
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
    name = (
        Path(folder).resolve().name if folder is not None else [*files, topics_file][0].name.partition(".")[0]
    )
    return Collection(name, tuple(files), queries, judgments)


def read_corpus(files: Sequence[Path]) -> Iterator[Document]:
    """The files' documents. An experiment on part of a corpus would mislead, so any fault stops it."""
    seen: set[str] = set()
    top = os.path.commonpath([path.absolute().parent for path in files]) if files else ""
    for path in files:
        kind = format_of(path.name) or "trec"
        for item in read_file(path, ReadOptions(format=kind)):
            if isinstance(item, Problem):
                advice = ". Index it with `add`, and give --index" * isinstance(item, MissingField)
                raise InputError(str(Problem(str(path), item.cause + advice, item.line)))
            if kind in MAX_PAGE_BYTES:
                item = replace(item, id=os.path.relpath(path, top).removesuffix(path.name) + item.id)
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


def corpus_files(corpus: Path) -> list[Path]:
    """A file, or the files below a folder whose format is known."""
    return [file for file in files_in([corpus]) if file == corpus or format_of(file.name)]


def examples(ids: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in sorted(ids)[:3])


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _is_padded(topic: str, topics: dict[str, str], judgments: Judgments) -> bool:
    return topic not in judgments and topic.lstrip("0") in judgments and topic.lstrip("0") not in topics


def _choose(files: list[Path], what: str, split: str, folder: Location | None) -> Path:
    """The split's file. A lone file serves, unless it is another split's."""
    parts = {path: set(re.split(r"[._-]", path.name.lower())) for path in files}
    fitting = [path for path in files if split.lower() in parts[path]] or [
        path for path in files if not parts[path] & {"train", "dev", "test"}
    ]
    if len(fitting) == 1:
        return fitting[0]
    if not files:
        raise InputError(f"found no {what} in {folder or 'what was given'}. Name the file with --{what}")
    raise InputError(
        f"{folder} has {'several' if fitting else 'no'} {what} files for the split {split!r}: it has "
        f"{examples(path.name for path in fitting or files)}. Choose a --split, or name one with --{what}"
    )
