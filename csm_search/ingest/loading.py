"""Stream sources into the store: skip what is unchanged, analyse the rest in parallel, commit in batches."""

import gc
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, TypeVar

from csm_search.documents import Changes, Document, Problem, Source, Takeover
from csm_search.errors import InputError
from csm_search.hierarchy.reading.harvest import harvest
from csm_search.parallel import ordered_map
from csm_search.store import records, sources
from csm_search.store.batch import Analysed, Batch, NewDocument, SourceEnd, analyse
from csm_search.store.codecs import compress
from csm_search.store.descriptions import Description
from csm_search.store.postings import MAX_SEGMENT_DOCUMENTS
from csm_search.store.snapshot import Snapshot
from csm_search.store.transaction import Transaction
from csm_search.store.writer import Writer

Result = TypeVar("Result")

_JOB_BYTES = 2_000_000
_JOB_DOCUMENTS = 3_000
# A commit rewrites every block of the vocabulary that it touches, so it is as large as memory allows.
_MAX_COMMIT_POSTINGS = 6_000_000
_MAX_COMMIT_FORMS = 2_000_000
_MAX_COMMIT_BYTES = 100_000_000


class Store(Protocol):
    def read(self, action: Callable[[Transaction], Result]) -> Result: ...
    def write(self, action: Callable[[Transaction], Result], expected_bytes: int = 0) -> Result: ...


@dataclass(frozen=True)
class _Analysis:
    bodies: list[bytes]
    descriptions: list[list[Description]]
    counts: Analysed


def _analyse(listed: tuple[str, ...], contents: list[bytes]) -> _Analysis:
    """The part that runs on any core or machine."""
    documents = [records.deserialise("-", content) for content in contents]
    counts = analyse(documents, listed)
    descriptions = [harvest(document, listed) for document in documents]
    return _Analysis(list(map(compress, contents)), descriptions, counts)


@dataclass
class _Job:
    documents: list[NewDocument] = field(default_factory=list)
    contents: list[bytes] = field(default_factory=list)
    ends: list[SourceEnd] = field(default_factory=list)
    size: int = 0


class Loader:
    """One run over some sources. Hold the writer's lock throughout."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs: deque[_Job] = deque()
        self._uncommitted: dict[str, NewDocument] = {}
        self._tally: Counter[str] = Counter()
        self._takeovers: dict[tuple[str, str], Takeover] = {}
        self._problems: list[Problem] = []
        self._listed, documents = store.read(_state)
        self._empty = documents == 0

    def load(self, given: Iterable[Source], executor: Executor | None = None) -> Changes:
        batch = Batch()
        with closing(ordered_map(partial(_analyse, self._listed), self._plan(given), executor)) as analyses:
            for analysis in analyses:
                job = self._jobs.popleft()
                for new, body, found in zip(
                    job.documents, analysis.bodies, analysis.descriptions, strict=True
                ):
                    new.body, new.descriptions = body, found
                batch.add(job.documents, analysis.counts)
                batch.ends += job.ends
                if self._is_full(batch):
                    self._commit(batch)
                    batch = Batch()
        if batch.documents or batch.ends:
            self._commit(batch)
        return Changes(
            **self._tally, takeovers=tuple(self._takeovers.values()), problems=tuple(self._problems)
        )

    def _plan(self, given: Iterable[Source]) -> Iterator[list[bytes]]:
        """Yield each job's contents, and queue the rest of the job for when its analysis is back."""
        job = _Job()
        for item in self._changes(given):
            if isinstance(item, SourceEnd):
                job.ends.append(item)
            else:
                job.documents.append(item[0])
                job.contents.append(item[1])
                job.size += len(item[1])
            if job.size >= _JOB_BYTES or len(job.documents) >= _JOB_DOCUMENTS:
                self._jobs.append(replace(job, contents=[]))
                yield job.contents
                job = _Job()
        if job.documents or job.ends:
            self._jobs.append(job)
            yield job.contents

    def _changes(self, given: Iterable[Source]) -> Iterator[tuple[NewDocument, bytes] | SourceEnd]:
        for source in given:
            ids: set[str] = set()
            problems = len(self._problems)
            tracked = bool(source.name or source.prune)
            for document in source.documents:
                if isinstance(document, Problem):
                    self._problems.append(document)
                    continue
                if not isinstance(document, Document):
                    raise InputError(f"expected a Document, not {type(document).__name__}")
                content = records.serialise(document)
                head = records.head_of(document)
                new = NewDocument(head, source.name, records.digest(content))
                if self._is_change(new, source, repeated=document.id in ids):
                    self._uncommitted[document.id] = new
                    yield new, content
                if tracked:
                    ids.add(document.id)
            if tracked:
                whole = len(self._problems) == problems
                yield SourceEnd(source.name, source.fingerprint if whole else "", source.prune and whole, ids)

    def _is_change(self, new: NewDocument, source: Source, repeated: bool) -> bool:
        document_id = new.head.id
        if (pending := self._uncommitted.get(document_id)) is not None:
            old = pending.digest, pending.source
        elif self._empty or (stored := self._store.read(partial(_stored, document_id))) is None:
            self._tally["added"] += 1
            return True
        else:
            old = stored
        if old == (new.digest, new.source):
            self._tally["unchanged"] += 1
            return False
        wins = old[1] == new.source or not (source.yields_to and source.yields_to(old[1]))
        self._tally["updated"] += wins
        if old[1] != new.source or repeated:
            rivals = (new.source, old[1]) if wins else (old[1], new.source)
            known = self._takeovers.get(rivals) or Takeover(*rivals, 0, document_id)
            self._takeovers[rivals] = replace(known, documents=known.documents + 1)
        return wins

    def _is_full(self, batch: Batch) -> bool:
        return (
            batch.postings >= _MAX_COMMIT_POSTINGS
            or batch.forms >= _MAX_COMMIT_FORMS
            or batch.bytes >= _MAX_COMMIT_BYTES
            or len(batch.documents) + _JOB_DOCUMENTS > MAX_SEGMENT_DOCUMENTS
        )

    def _commit(self, batch: Batch) -> None:
        def write(txn: Transaction) -> Counter[str]:
            writer = Writer(txn)
            writer.write(batch)
            writer.finish()
            return writer.tally

        with _collector_paused():
            self._tally += self._store.write(write, 2 * batch.bytes + 100 * batch.postings)
        self._empty = False
        for new in batch.documents:
            if self._uncommitted.get(new.head.id) is new:
                del self._uncommitted[new.head.id]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A commit makes millions of objects and no cycles. Looking for cycles would take a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _state(txn: Transaction) -> tuple[tuple[str, ...], int]:
    snapshot = Snapshot(txn)
    return snapshot.term_list(), snapshot.sizes.documents


def _stored(document_id: str, txn: Transaction) -> tuple[bytes, str] | None:
    """A stored document's digest and source."""
    entry = records.find(txn, document_id)
    source = entry and sources.get(txn, entry.source)
    return (entry.digest, source.name) if entry and source else None
