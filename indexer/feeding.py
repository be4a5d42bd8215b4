"""Turn files into sources for the index: pages are parsed on all cores, and record files stream."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

from csm_search.documents import Document, Problem, Source
from csm_search.formats.fields import MissingField
from csm_search.formats.names import MAX_PAGE_BYTES
from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import read_documents
from csm_search.formats.refusals import LeftOutError
from csm_search.parallel import ordered_map
from indexer.roots import FILE
from indexer.walking import File

Items = Iterable[Document | Problem]
_PageJob = tuple[str, str, str, ReadOptions, str]

LEFT_OUT = "|"
"""Joins a fingerprint to the reason why its file gave nothing, so that later runs can count it unread."""
_JOB_BYTES = 500_000
_JOB_FILES = 200
_RECORDS_PER_REPORT = 100


class Feed:
    """`expected` tells the files that have to hold records from data that merely lies in a site's folder."""

    def __init__(
        self,
        files: Sequence[File],
        prune: bool,
        expected: Callable[[File], bool],
        progress: Callable[[int, int], None],
    ) -> None:
        self.skipped: dict[str, str] = {}
        self._files = files
        self._prune = prune
        self._expected = expected
        self._progress = progress
        self._done = 0
        self._total = sum(file.size for file in files)

    def sources(self) -> Iterator[Source]:
        """One for each file, in the files' order."""
        pages = (file for file in self._files if file.kind in MAX_PAGE_BYTES)
        with closing(ordered_map(_read_pages, _jobs(pages))) as jobs:
            results = chain.from_iterable(jobs)
            for file in self._files:
                if file.kind not in MAX_PAGE_BYTES:
                    yield self._record_source(file)
                elif isinstance(result := next(results), str):
                    yield self._left_out(file, result)
                else:
                    yield Source(FILE + file.name, result, file.fingerprint, prune=True)
                self._done += file.size
                self._progress(self._done, self._total)

    def _record_source(self, file: File) -> Source:
        items = self._records(file)
        first = next(items, None)
        unrelated = first is None or (isinstance(first, MissingField) and file.kind != "jsonl")
        if unrelated and not self._expected(file):
            return self._left_out(file, "without articles")
        items = chain([first] if first else [], items)
        checked = refuse_empty(items, file.name) if self._prune else items
        return Source(FILE + file.name, checked, file.fingerprint, self._prune)

    def _records(self, file: File) -> Iterator[Document | Problem]:
        try:
            with open(file.location, "rb") as stream:
                for number, item in enumerate(
                    read_documents(stream, file.kind, file.name, file.rules.options)
                ):
                    if number % _RECORDS_PER_REPORT == 0:
                        self._progress(self._done + stream.tell(), self._total)
                    yield item
        except OSError as error:
            yield Problem(file.name, error.strerror or str(error))

    def _left_out(self, file: File, reason: str) -> Source:
        self.skipped[file.name] = reason
        return Source(FILE + file.name, (), f"{file.fingerprint}{LEFT_OUT}{reason}", prune=True)


def refuse_empty(items: Items, name: str) -> Iterator[Document | Problem]:
    """A failed export leaves an empty file, which must not empty the index."""
    rest = iter(items)
    yield next(rest, Problem(name, "is empty, so nothing was removed. To remove its documents, use `remove`"))
    yield from rest


def _jobs(pages: Iterable[File]) -> Iterator[list[_PageJob]]:
    job: list[_PageJob] = []
    size = 0
    for file in pages:
        job.append((file.location, file.kind, file.name, file.rules.options, file.rules.url(file.location)))
        size += file.size
        if size >= _JOB_BYTES or len(job) >= _JOB_FILES:
            yield job
            job, size = [], 0
    if job:
        yield job


def _read_pages(job: list[_PageJob]) -> list[Items | str]:
    return [_read_page(*page) for page in job]


def _read_page(location: str, kind: str, name: str, options: ReadOptions, url: str) -> Items | str:
    """The page's documents, or the reason why it stays out."""
    try:
        with open(location, "rb") as stream:
            return list(read_documents(stream, kind, name, options, url))
    except LeftOutError as reason:
        return str(reason)
    except OSError as error:
        return [Problem(name, error.strerror or str(error))]
