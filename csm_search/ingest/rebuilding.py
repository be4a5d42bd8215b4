"""Build a new data file from the stored text, with today's analyzer and a given term list."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import groupby

from csm_search.documents import Document, Source
from csm_search.hierarchy.glossary import carry_over
from csm_search.ingest.loading import Loader
from csm_search.relations.curation import restate
from csm_search.store import records, rules, sources
from csm_search.store.directory import Directory
from csm_search.store.environment import Environment
from csm_search.store.snapshot import Snapshot
from csm_search.store.tables import Table
from csm_search.store.totals import Totals
from csm_search.store.transaction import Transaction
from csm_search.text import ANALYZER_VERSION
from csm_search.text.english import STEMMER_VERSION

Progress = Callable[[int, int], None]


def initialise(txn: Transaction) -> None:
    Totals(ANALYZER_VERSION, STEMMER_VERSION).save(txn)


def rebuild(
    directory: Directory, listed: tuple[str, ...], executor: Executor | None, progress: Progress | None
) -> None:
    """Readers use the old file until the new one is whole."""

    def fill(new: Environment) -> None:
        new.write(partial(_start, directory, listed))
        Loader(new).load(_stored_sources(directory, progress), executor)
        new.write(lambda txn: directory.read(partial(_finish, txn)))

    directory.replace(fill)


def _start(directory: Directory, listed: tuple[str, ...], txn: Transaction) -> None:
    directory.read(lambda old: txn.put_many(Table.NAME_VALUE, old.items(Table.NAME_VALUE)))
    initialise(txn)
    txn.set_value("terms", listed or None)


def _finish(txn: Transaction, old: Transaction) -> None:
    txn.put_many(Table.SOURCE_STATE, old.items(Table.SOURCE_STATE))
    new = Snapshot(txn)
    for rule in rules.every(old):
        rules.put(txn, restate(new, rule))
    carry_over(Snapshot(old), new)


def _stored_sources(directory: Directory, progress: Progress | None) -> Iterator[Source]:
    names = directory.read(lambda txn: {sources.source_key(r.name): r.name for r in sources.every(txn)})
    keys = directory.read(lambda txn: [key for key, _ in txn.items(Table.SOURCE_DOCUMENTS)])

    def read(done: int, key: bytes) -> Document:
        if progress is not None:
            progress(done, len(keys))
        number = int.from_bytes(key[-4:])
        return directory.read(lambda txn: records.document(txn, number))

    for source, members in groupby(enumerate(keys, 1), lambda member: member[1][:-4]):
        yield Source(names[source], (read(*member) for member in members))
