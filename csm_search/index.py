"""`Index`, the library's front. Each method reads one snapshot or takes the writer's turn, and delegates."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, TypeVar, Unpack

from csm_search.documents import Changes, Document, Problem, Source, SourceState, checked_strings
from csm_search.errors import CsmError, InputError
from csm_search.ingest import rebuilding
from csm_search.ingest.loading import Loader
from csm_search.relations import curation
from csm_search.relations.csm import Weighting
from csm_search.relations.curation import Rule, RuleChanges
from csm_search.relations.query import Interpretation, interpret, term_key
from csm_search.relations.related import RelatedTerm, related
from csm_search.relations.request import Direction, Language, RelatedSettings
from csm_search.relations.similarity import similarity
from csm_search.relations.synonyms import Synonym, SynonymGroup, synonym_groups, synonyms
from csm_search.relations.terms import Term, terms
from csm_search.relations.why import Why, why
from csm_search.scope import EVERYTHING, Filter
from csm_search.store import sources
from csm_search.store.checker import Checked, check
from csm_search.store.directory import Directory
from csm_search.store.snapshot import PLAIN_COUNTS, Snapshot
from csm_search.store.stats import Stats, field_values, stats
from csm_search.store.transaction import Transaction
from csm_search.store.writer import Writer
from csm_search.text.term_list import term_list

if TYPE_CHECKING:
    from csm_search.hierarchy.classifying import Classification
    from csm_search.hierarchy.queries import HierarchyTerm, Tree
    from csm_search.hierarchy.training import Trained
    from csm_search.relations.pairs import Pair
    from csm_search.retrieval.expansion import ExpansionTerm
    from csm_search.retrieval.search import Hit
    from csm_search.retrieval.settings import SearchSettings

Result = TypeVar("Result")


class Index:
    """An index folder. It serves many threads and forked workers, and sees other processes' commits."""

    def __init__(self, path: str | os.PathLike[str], create: bool = False) -> None:
        self.path = Path(path)
        self._open: Directory | None = Directory(self.path, rebuilding.upgrade)
        self._scope = EVERYTHING
        if create:
            self._directory.create(rebuilding.initialise)
        self._directory.size()  # upgrades an old index, and refuses a truncated or foreign one

    def close(self) -> None:
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.read(lambda snapshot: snapshot.sizes.documents)

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[type[Self], tuple[Path], dict[str, object]]:
        return type(self), (self._directory.path,), {"_scope": self._scope}

    def within(self, *, ids: Iterable[str] | None = None, **scope: Unpack[Filter]) -> Self:
        """The same index, for queries that see only some of its documents. No query can widen that."""
        if ids is None and not scope:
            return self
        view = object.__new__(type(self))
        vars(view).update(vars(self), _scope=self._scope.narrowed(ids=ids, **scope))
        return view

    @property
    def _directory(self) -> Directory:
        if self._open is None:
            raise CsmError(f"{self.path}: the index is closed")
        return self._open

    def read(self, action: Callable[[Snapshot], Result]) -> Result:
        """Run an action on one snapshot. For the library's own parts: `Snapshot` is not public."""
        return self._directory.read(lambda txn: action(Snapshot(txn, self._scope)))

    def writing(self) -> AbstractContextManager[None]:
        """Keep other writers waiting over several calls. Every write takes this turn by itself."""
        return rebuilding.writing(self._directory)

    def _write(self, action: Callable[[Transaction], Result]) -> Result:
        with self.writing():
            return self._directory.write(action)

    # Documents

    def add(
        self, documents: Iterable[Document], *, source: str = "", executor: Executor | None = None
    ) -> Changes:
        """Add documents, replacing those with known ids. Durable on return.

        With a `source`, they replace all that the source gave before.
        """
        if isinstance(documents, Document):
            raise InputError("documents must be a list of Documents, not one")
        return self.load([Source(source, documents, prune=bool(source))], executor=executor)

    def load(self, sources: Iterable[Source], *, executor: Executor | None = None) -> Changes:
        """Add the documents of several sources, and remember each source's fingerprint."""
        with self.writing():
            return Loader(self._directory).load(sources, executor)

    def remove(self, ids: Iterable[str]) -> Changes:
        """Remove documents. Unknown ids are passed over."""
        given = checked_strings(ids, "ids")

        def remove(txn: Transaction) -> Changes:
            writer = Writer(txn)
            writer.remove(given)
            writer.finish()
            return Changes(removed=writer.tally["removed"])

        return self._write(remove)

    def document(self, document_id: str) -> Document | None:
        checked_strings([document_id], "ids")
        return self.read(lambda s: None if (number := s.number(document_id)) is None else s.document(number))

    def ids(self, source: str | None = None) -> list[str]:
        """The ids of all documents, or of one source's, sorted."""

        def ids(snapshot: Snapshot) -> list[str]:
            numbers = (
                snapshot.documents().tolist() if source is None else sources.documents(snapshot.txn, source)
            )
            in_scope = snapshot.in_scope
            return sorted(snapshot.head(n).id for n in numbers if in_scope is None or in_scope[n])

        return self.read(ids)

    def urls(self) -> dict[str, str]:
        """The address of each document that has one, by id."""
        heads = self.read(lambda snapshot: list(map(snapshot.head, snapshot.documents().tolist())))
        return {head.id: head.url for head in sorted(heads) if head.url}

    def fields(self, limit: int = 10) -> dict[str, dict[str, int]]:
        """Each field's commonest values, with their numbers of documents."""
        return self.read(lambda snapshot: field_values(snapshot, limit))

    def sources(self) -> dict[str, SourceState]:
        return self.read(
            lambda s: {record.name: record.state for record in sources.every(s.txn) if record.name}
        )

    def note(self, name: str) -> Any:
        """A value kept by `set_note`, or None."""
        return self.read(lambda snapshot: snapshot.txn.value(f"note {name}"))

    def set_note(self, name: str, value: object) -> None:
        """Keep a small JSON-like value with the index. None deletes it."""
        self._write(lambda txn: txn.set_value(f"note {name}", value))

    def term_list(self) -> tuple[str, ...]:
        return self.read(Snapshot.term_list)

    def set_term_list(self, entries: Iterable[str]) -> None:
        """Make these whole terms wherever they occur. A changed list rebuilds the index."""
        listed = tuple(sorted({entry.strip() for entry in checked_strings(entries, "entries")} - {""}))
        term_list(listed)
        with self.writing():
            if listed != self.term_list():
                rebuilding.rebuild(self._directory, listed)

    def set_plain_counts(self, plain: bool) -> None:
        """Count repeated text in every document, as the paper does. A change rebuilds the index."""
        with self.writing():
            if plain != self.read(Snapshot.has_plain_counts):
                rebuilding.rebuild(self._directory, values={PLAIN_COUNTS: plain or None})

    # Upkeep

    def version(self) -> str:
        """An opaque name for the index's present state. Every commit changes it."""
        return self._directory.read(
            lambda txn: hashlib.blake2b(txn.packed_seal(), digest_size=12).hexdigest()
        )

    def stats(self) -> Stats:
        size = self._directory.size()
        return self.read(lambda snapshot: stats(snapshot, size))

    def check(self) -> Checked:
        """Verify every page and table, and recompute every count."""
        damage = self._directory.damage()
        return Checked(0, tuple(damage)) if damage else self._directory.read(lambda txn: check(Snapshot(txn)))

    def backup(self, path: str | os.PathLike[str]) -> Stats:
        """Copy the last commit to a new index folder, even while another process writes."""
        self._directory.backup(Path(path))
        return Index(path).stats()

    def compact(self) -> Stats:
        """Give unused space back, and erase what was removed. Readers carry on meanwhile."""
        with self.writing():
            self._write(lambda txn: Writer(txn).finish(merge_fully=True))
            self._directory.compact()
        return self.stats()

    def rebuild(
        self, *, executor: Executor | None = None, progress: rebuilding.Progress | None = None
    ) -> Stats:
        """Analyse the stored text again. Readers carry on meanwhile."""
        rebuilding.rebuild(self._directory, None, executor, progress)
        return self.stats()

    # Relations

    def related(
        self,
        query: str,
        limit: int = 10,
        *,
        candidates: Iterable[str] | None = None,
        weighted: Weighting = True,
        raw: bool = False,
        min_documents: int | None = None,
        language: Language | None = None,
        direction: Direction | None = None,
        min_confidence: float | None = None,
        **scope: Unpack[Filter],
    ) -> tuple[RelatedTerm, ...]:
        """The terms most related to a word, a compound or several words, best first."""
        settings = RelatedSettings(limit, weighted, raw, min_documents, language, direction, min_confidence)
        named = None if candidates is None else checked_strings(candidates, "candidates")
        return self.within(**scope).read(lambda snapshot: related(snapshot, query, settings, named))

    def similarity(
        self, first: str, second: str, weighted: Weighting = True, **scope: Unpack[Filter]
    ) -> float:
        """The paper's S(F, T): how far the first includes the second."""
        return self.within(**scope).read(lambda snapshot: similarity(snapshot, first, second, weighted))

    def why(
        self,
        first: str,
        second: str,
        *,
        passages: int = 3,
        weighted: Weighting = True,
        **scope: Unpack[Filter],
    ) -> Why:
        """Both directions' CSM, the four document counts, and passages where the two meet."""
        return self.within(**scope).read(lambda snapshot: why(snapshot, first, second, passages, weighted))

    def pairs(
        self,
        limit: int = 100,
        *,
        terms: Iterable[str] | None = None,
        weighted: Weighting = True,
        raw: bool = False,
        min_documents: int | None = None,
        **scope: Unpack[Filter],
    ) -> tuple[Pair, ...]:
        """The corpus's strongest pairs, or the strongest among the given terms."""
        from csm_search.relations.pairs import pairs

        listed = None if terms is None else checked_strings(terms, "terms")
        return self.within(**scope).read(
            lambda snapshot: pairs(snapshot, limit, listed, weighted, raw, min_documents)
        )

    def terms(
        self, min_documents: int = 1, *, raw: bool = False, **scope: Unpack[Filter]
    ) -> tuple[Term, ...]:
        """The whole terms in key order; with `raw`, every candidate."""
        return self.within(**scope).read(lambda snapshot: terms(snapshot, min_documents, raw))

    def term_key(self, text: str) -> str:
        """The key of a text taken as one term. Two spellings are one term if their keys are equal."""
        return self.read(lambda snapshot: term_key(snapshot, text))

    def interpret(self, query: str, **scope: Unpack[Filter]) -> Interpretation:
        """The query as `related` and `search` understand it, and what was changed."""
        return self.within(**scope).read(lambda snapshot: interpret(snapshot, query))

    def synonyms(self, term: str, **scope: Unpack[Filter]) -> tuple[Synonym, ...]:
        """Other names for the same thing: the owner's, then those learnt from the documents."""
        return self.within(**scope).read(lambda snapshot: synonyms(snapshot, term))

    def synonym_groups(self, **scope: Unpack[Filter]) -> tuple[SynonymGroup, ...]:
        """All synonyms, in groups of which every two terms are synonyms."""
        return self.within(**scope).read(synonym_groups)

    # Rules

    def pin(self, term: str, other: str) -> None:
        """Always offer each of the two for the other."""
        self._write(lambda txn: curation.make(txn, "pin", term, other))

    def block(self, term: str, other: str | None = None) -> None:
        """Never offer one of the two for the other; with one term, never offer it at all."""
        self._write(lambda txn: curation.make(txn, "block", term, other))

    def unpin(self, term: str, other: str) -> bool:
        """Undo a pin, and say whether there was one."""
        return self._write(lambda txn: curation.unmake(txn, "pin", term, other))

    def unblock(self, term: str, other: str | None = None) -> bool:
        """Undo a block, and say whether there was one."""
        return self._write(lambda txn: curation.unmake(txn, "block", term, other))

    def rules(self) -> tuple[Rule, ...]:
        """Every rule of the owner's."""
        return self.read(curation.listed_rules)

    def alias(self, term: str, meant: str) -> None:
        """Read the first as the second in queries, and never show it."""
        self._write(lambda txn: curation.make(txn, "alias", term, meant))

    def unalias(self, term: str) -> bool:
        """Undo an alias, and say whether there was one."""
        return self._write(lambda txn: curation.unmake(txn, "alias", term))

    def add_synonym(self, term: str, other: str) -> None:
        """Let each of the two stand for the other."""
        self._write(lambda txn: curation.make(txn, "synonym", term, other))

    def remove_synonym(self, term: str, other: str) -> bool:
        """Undo `add_synonym`, and say whether there was a rule. `block` forbids a learnt synonym."""
        return self._write(lambda txn: curation.unmake(txn, "synonym", term, other))

    def block_pattern(self, pattern: str) -> None:
        """Never offer a term that matches, where `*` stands for any text."""
        self._write(lambda txn: curation.make(txn, "pattern", pattern))

    def unblock_pattern(self, pattern: str) -> bool:
        """Undo `block_pattern`, and say whether there was anything to undo."""
        return self._write(lambda txn: curation.unmake(txn, "pattern", pattern))

    def import_rules(self, path: str | os.PathLike[str], *, add: bool = False) -> RuleChanges:
        """Make a CSV file's rules the index's, in one commit. With `add`, the others stay."""
        from csm_search.relations.rules_file import import_rules

        return self._write(lambda txn: import_rules(txn, Path(path), add))

    def export_rules(self, file: str | os.PathLike[str] | BinaryIO) -> int:
        """Write every rule as CSV, and say how many there are."""
        from csm_search.relations.rules_file import export_rules

        return export_rules(self.rules(), file)

    # Hierarchy

    def describe(self, descriptions: Iterable[tuple[str, str] | Problem], *, source: str = "") -> Changes:
        """Add (headword, description) pairs. With a `source`, they replace all that it gave before."""
        from csm_search.hierarchy.reading.glossary import describe

        with self.writing():
            return describe(self._directory, descriptions, source)

    def classify(
        self, first: str, second: str, *, model: str = "default", **scope: Unpack[Filter]
    ) -> Classification:
        """Whether the first is broader than the second, narrower, related or unrelated."""
        from csm_search.hierarchy.classifying import classify

        return self.within(**scope).read(lambda snapshot: classify(snapshot, first, second, model))

    def broader(
        self, term: str, limit: int = 10, *, model: str = "default", **scope: Unpack[Filter]
    ) -> tuple[HierarchyTerm, ...]:
        from csm_search.hierarchy.queries import broader

        return self.within(**scope).read(lambda snapshot: broader(snapshot, term, limit, model))

    def narrower(
        self, term: str, limit: int = 10, *, model: str = "default", **scope: Unpack[Filter]
    ) -> tuple[HierarchyTerm, ...]:
        from csm_search.hierarchy.queries import narrower

        return self.within(**scope).read(lambda snapshot: narrower(snapshot, term, limit, model))

    def tree(
        self, term: str, *, depth: int = 2, limit: int = 5, model: str = "default", **scope: Unpack[Filter]
    ) -> Tree:
        """The terms above and below one, without cycles."""
        from csm_search.hierarchy.queries import tree

        return self.within(**scope).read(lambda snapshot: tree(snapshot, term, depth, limit, model))

    def headwords(self, **scope: Unpack[Filter]) -> tuple[str, ...]:
        """One spelling of each described headword that is not blocked, sorted."""
        from csm_search.hierarchy.queries import headwords

        return self.within(**scope).read(headwords)

    def train(self, pairs: Iterable[tuple[str, str, str]], *, model: str = "default") -> Trained:
        """Fit a model to (first, second, relation) pairs, and keep it in the index."""
        from csm_search.hierarchy.training import train

        with self.writing():
            return train(self._directory, pairs, model)

    def untrain(self, *, model: str = "default") -> bool:
        """Undo `train`, and say whether there was anything to undo."""
        from csm_search.hierarchy.training import untrain

        with self.writing():
            return untrain(self._directory, model)

    # Retrieval

    def expand(
        self,
        query: str,
        settings: SearchSettings | str = "default",
        *,
        feedback: Mapping[str, float] | None = None,
        **scope: Unpack[Filter],
    ) -> tuple[ExpansionTerm, ...]:
        """Weighted terms to add to a query, each with where it came from. A string names a preset.

        `feedback` is another ranker's ids and scores, to learn from in place of BM25's.
        """
        from csm_search.retrieval.expansion import expand

        return self.within(**scope).read(lambda snapshot: expand(snapshot, query, settings, feedback))

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        expand: bool | Iterable[ExpansionTerm] = False,
        snippets: bool = False,
        settings: SearchSettings | str = "default",
        **scope: Unpack[Filter],
    ) -> tuple[Hit, ...]:
        """The best documents by BM25, for the query as typed or expanded."""
        from csm_search.retrieval.search import search

        terms = list(expand) if isinstance(expand, Iterable) else bool(expand)
        return self.within(**scope).read(
            lambda snapshot: search(snapshot, query, limit, terms, snippets, settings)
        )

    def similar(self, document_id: str, limit: int = 5, **scope: Unpack[Filter]) -> tuple[Hit, ...]:
        """The documents most like one, by its own words, without its own page and its copies.

        A filter given here narrows the hits. The document itself need not pass it.
        """
        from csm_search.retrieval.similar import similar

        among = self.within(**scope)._scope
        return self.read(lambda snapshot: similar(snapshot, document_id, limit, among))
