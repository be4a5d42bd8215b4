"""Turn files into sources for the index: pages are parsed on all cores, and record files stream."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

from csm_search.documents import Document, Problem, Source
from csm_search.formats.reading import Reading, read_articles, read_page
from csm_search.formats.records.fields import MissingField
from csm_search.formats.refusals import problem_of
from csm_search.parallel import ordered_map
from indexer.sources.fingerprints import Outcome
from indexer.syncing.report import NO_ARTICLES
from indexer.syncing.walking import File

Items = Iterable[Document | Problem]

_JOB_BYTES = 500_000
_JOB_FILES = 200
_RECORDS_PER_REPORT = 100


def sources(files: Sequence[File], prune: bool, progress: Callable[[int, int], None]) -> Iterator[Source]:
    """One for each file, in the files' order. `progress` is told the bytes done and their total."""
    done, total = 0, sum(file.size for file in files)

    def report(position: int) -> None:
        progress(done + position, total)

    with closing(ordered_map(_read_pages, _jobs(file for file in files if file.is_page))) as jobs:
        readings = chain.from_iterable(jobs)
        for file in files:
            yield _whole(file, next(readings)) if file.is_page else _streamed(file, prune, report)
            done += file.size
            report(0)


def _streamed(file: File, prune: bool, progress: Callable[[int], None]) -> Source:
    items = records(file, progress)
    first = next(items, None)
    unrelated = first is None or (isinstance(first, MissingField) and file.kind != "jsonl")
    if unrelated and not file.expected:
        return _whole(file, Reading([], NO_ARTICLES))
    items = chain([first] if first else [], items)
    return Source(file.source, refuse_empty(items, file.name) if prune else items, file.fingerprint, prune)


def records(file: File, progress: Callable[[int], None] = lambda _: None) -> Iterator[Document | Problem]:
    try:
        with open(file.location, "rb") as stream:
            for number, item in enumerate(read_articles(stream, file.kind, file.name, file.options)):
                if number % _RECORDS_PER_REPORT == 0:
                    progress(stream.tell())
                yield item
    except OSError as error:
        yield problem_of(file.name, error)


def refuse_empty(items: Items, name: str) -> Iterator[Document | Problem]:
    """A failed export leaves an empty file, which must not empty the index."""
    rest = iter(items)
    yield next(rest, Problem(name, "is empty, so nothing was removed. To remove its documents, use `remove`"))
    yield from rest


def _whole(file: File, reading: Reading) -> Source:
    outcome = Outcome(file.fingerprint, reading.left_out, reading.until)
    return Source(file.source, reading.items, str(outcome), prune=True)


def _jobs(pages: Iterable[File]) -> Iterator[list[File]]:
    job: list[File] = []
    size = 0
    for file in pages:
        job.append(file)
        size += file.size
        if size >= _JOB_BYTES or len(job) >= _JOB_FILES:
            yield job
            job, size = [], 0
    if job:
        yield job


def _read_pages(job: list[File]) -> list[Reading]:
    return list(map(_read_page, job))


def _read_page(file: File) -> Reading:
    try:
        with open(file.location, "rb") as stream:
            return read_page(stream, file.kind, file.name, file.options, file.place)
    except OSError as error:
        return Reading([problem_of(file.name, error)])
