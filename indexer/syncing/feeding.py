"""Turn files into sources for the index: pages are parsed on all cores, and record files stream."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

from csm_search.documents import Document, Problem, Source
from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import Reading, read_articles, read_page
from csm_search.formats.records.fields import MissingField
from csm_search.formats.sites.places import Place
from csm_search.parallel import ordered_map
from indexer.sources.fingerprints import Outcome
from indexer.sources.roots import FILE
from indexer.syncing.claims import Items
from indexer.syncing.walking import File

_PageJob = tuple[str, str, str, ReadOptions, Place]

NO_ARTICLES = "without articles"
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
        self._files = files
        self._prune = prune
        self._expected = expected
        self._progress = progress
        self._done = 0
        self._total = sum(file.size for file in files)

    def sources(self) -> Iterator[Source]:
        """One for each file, in the files' order."""
        with closing(ordered_map(_read_pages, _jobs(file for file in self._files if file.is_page))) as jobs:
            readings = chain.from_iterable(jobs)
            for file in self._files:
                yield _whole(file, next(readings)) if file.is_page else self._record_source(file)
                self._done += file.size
                self._progress(self._done, self._total)

    def _record_source(self, file: File) -> Source:
        items = records(file, lambda done: self._progress(self._done + done, self._total))
        first = next(items, None)
        unrelated = first is None or (isinstance(first, MissingField) and file.kind != "jsonl")
        if unrelated and not self._expected(file):
            return _whole(file, Reading([], NO_ARTICLES))
        items = chain([first] if first else [], items)
        checked = refuse_empty(items, file.name) if self._prune else items
        return Source(FILE + file.name, checked, file.fingerprint, self._prune)


def records(file: File, progress: Callable[[int], None] = lambda _: None) -> Iterator[Document | Problem]:
    try:
        with open(file.location, "rb") as stream:
            for number, item in enumerate(read_articles(stream, file.kind, file.name, file.options)):
                if number % _RECORDS_PER_REPORT == 0:
                    progress(stream.tell())
                yield item
    except OSError as error:
        yield Problem(file.name, error.strerror or str(error))


def refuse_empty(items: Items, name: str) -> Iterator[Document | Problem]:
    """A failed export leaves an empty file, which must not empty the index."""
    rest = iter(items)
    yield next(rest, Problem(name, "is empty, so nothing was removed. To remove its documents, use `remove`"))
    yield from rest


def _whole(file: File, reading: Reading) -> Source:
    outcome = Outcome(file.fingerprint, reading.left_out, reading.until)
    return Source(FILE + file.name, reading.items, str(outcome), prune=True)


def _jobs(pages: Iterable[File]) -> Iterator[list[_PageJob]]:
    job: list[_PageJob] = []
    size = 0
    for file in pages:
        job.append((file.location, file.kind, file.name, file.options, file.place))
        size += file.size
        if size >= _JOB_BYTES or len(job) >= _JOB_FILES:
            yield job
            job, size = [], 0
    if job:
        yield job


def _read_pages(job: list[_PageJob]) -> list[Reading]:
    return [_read_page(*page) for page in job]


def _read_page(location: str, kind: str, name: str, options: ReadOptions, place: Place) -> Reading:
    try:
        with open(location, "rb") as stream:
            return read_page(stream, kind, name, options, place)
    except OSError as error:
        return Reading([Problem(name, error.strerror or str(error))])
