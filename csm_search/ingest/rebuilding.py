"""Build a new data file from what an index was given, with today's analyzer and in today's format."""

import logging
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import count

from csm_search.documents import Document, Source
from csm_search.errors import IndexFormatError, InputError
from csm_search.hierarchy.reading.glossary import analysed
from csm_search.ingest.loading import Loader
from csm_search.relations import curation
from csm_search.store import FORMAT_VERSION, descriptions, format_1, records, rules, sources
from csm_search.store.contents import Contents, HeldSource
from csm_search.store.directory import Directory
from csm_search.store.environment import Environment
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text.english import STEMMER_VERSION

Progress = Callable[[int, int], None]

_OLD_FORMATS = {1: format_1.read}


def initialise(txn: Transaction) -> None:
    Totals(STEMMER_VERSION).save(txn)


def upgrade(directory: Directory) -> None:
    """Rebuild the index if it has an older format or analyzer."""
    if not directory.pointer().outdated:
        return
    if not os.access(directory.path, os.W_OK):
        raise IndexFormatError(
            f"{directory.path}: the index is from an older csm-search, and this user may not upgrade it. "
            f"As its owner, run: csm-search rebuild --index {shlex.quote(str(directory.path))}"
        )
    with directory.writing():
        if directory.pointer().outdated:  # unless another process came first
            rebuild(directory)


@contextmanager
def writing(directory: Directory) -> Iterator[None]:
    """The writer's turn, on an index whose terms are today's: those of two analyzers must never mix."""
    with directory.writing():
        upgrade(directory)
        if directory.read(lambda txn: Snapshot(txn).totals.stemmer) != STEMMER_VERSION:
            rebuild(directory)
        yield


def rebuild(
    directory: Directory,
    listed: tuple[str, ...] | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    values: Mapping[str, object] | None = None,
) -> None:
    """`listed` replaces the term list, and `values` other settings. Readers carry on with the old file."""

    def fill(new: Environment) -> None:
        with _read(directory) as old:
            terms = old.term_list if listed is None else listed
            new.write(partial(_start, old, {"terms": terms or None, **(values or {})}))
            Loader(new).load(_sources(old, progress), executor)
            for key, pairs in old.glossaries:
                described = analysed(pairs, terms)
                new.write(partial(descriptions.put_glossary, owner=key, new=described, gone=set()))
            for warning in new.write(partial(_finish, old)):
                logging.getLogger("csm_search").warning("%s: %s", directory.path, warning)

    directory.replace(fill)


def _start(old: Contents, values: Mapping[str, object], txn: Transaction) -> None:
    txn.put_many(Table.NAME_VALUE, old.values.items())
    initialise(txn)
    for name, value in values.items():
        txn.set_value(name, value)


def _sources(old: Contents, progress: Progress | None) -> Iterator[Source]:
    done = count(1)

    def counted(document: Document) -> Document:
        if progress is not None:
            progress(next(done), old.documents)
        return document

    return (Source(held.name, map(counted, held.documents)) for held in old.sources)


def _finish(old: Contents, txn: Transaction) -> list[str]:
    """Restore the sources' states and the rules, and say which rules no longer mean anything."""
    if (found := Snapshot(txn).sizes.documents) != old.documents:
        raise IndexFormatError(
            f"the index is damaged: its sources list {found:,} of {old.documents:,} documents. "
            "Restore a backup, or add the documents to a new index"
        )
    for held in old.sources:
        record = sources.get(txn, sources.source_key(held.name)) or sources.SourceRecord(held.name)
        record.fingerprint, record.gone, record.given = held.fingerprint, held.gone, held.given
        sources.save(txn, record)
    dropped = []
    # Two rules may now be on the same terms. The later one holds, so blocks go last.
    for action, term, other in sorted(old.rules, key=lambda rule: rule[0] == "block"):
        try:
            rules.put(txn, curation.rule_for(txn, action, term, other))
        except InputError as error:
            dropped.append(f"a {action} of {term!r} is dropped, since {error}")
    return dropped


def _read(directory: Directory) -> AbstractContextManager[Contents]:
    pointer = directory.pointer()
    if pointer.format < FORMAT_VERSION:
        return _OLD_FORMATS[pointer.format](pointer.file)
    # Nothing else can vouch for these, and the new file's checksums will hide their damage.
    given = (
        Table.NAME_VALUE,
        Table.SOURCE_STATE,
        Table.DOCUMENT_HEAD,
        Table.TERM_RULES,
        Table.ID_DESCRIPTION,
    )
    if damaged := directory.read(lambda txn: [table for table in given if not txn.is_whole(table)]):
        logging.getLogger("csm_search").warning(
            "%s: table %s is damaged, so an id, rule, note or description may be wrong after this too",
            directory.path,
            " and ".join(damaged),
        )
    try:
        return nullcontext(directory.read(partial(_contents, directory)))
    except (ValueError, TypeError) as error:
        raise IndexFormatError(
            f"{directory.path}: the index is too damaged to rebuild. Restore a backup"
        ) from error


def _contents(directory: Directory, txn: Transaction) -> Contents:
    """It reads nothing derived, which may be damaged. The writer's lock keeps the documents until needed."""

    def documents(name: str) -> Iterator[Document]:
        for number in directory.read(partial(sources.documents, name=name)):
            yield directory.read(partial(records.document, number=number))

    return Contents(
        documents=txn.count(Table.DOCUMENT_BODY),
        sources=[
            HeldSource(s.name, s.fingerprint, s.gone, s.given, documents(s.name)) for s in sources.every(txn)
        ],
        term_list=tuple(txn.value("terms") or ()),
        rules=[(rule.action, rule.term, rule.other or None) for rule in rules.every(txn)],
        glossaries=[
            (key, [(entry.headword, entry.text) for entry in descriptions.entries(txn, ids)])
            for key, ids in descriptions.glossaries(txn).items()
        ],
        values={key: bytes(value) for key, value in txn.items(Table.NAME_VALUE) if key != b"totals"},
    )
