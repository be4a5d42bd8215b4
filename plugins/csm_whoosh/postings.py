"""The postings of one Whoosh segment as arrays. A segment never changes, so they outlast the search."""

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import W3Codec, W3LeafMatcher
from whoosh.matching import FilterMatcher
from whoosh.reading import TermNotFound

from csm_whoosh.clauses import Wording

Documents = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Method = TypeVar("Method", bound=Callable[..., Any])

_MAX_KEPT_BYTES = 64_000_000
_ENTRY_BYTES = 500
_ID_BYTES = 100
_POSITION_BITS = 32


def _size(found: Any) -> int:
    arrays = found if isinstance(found, tuple) else (found,)
    return _ENTRY_BYTES + sum(_ID_BYTES * a.size if a.dtype == object else a.nbytes for a in arrays)


_CACHE: LRUCache[Hashable, Any] = LRUCache(_MAX_KEPT_BYTES, _size)
_LOCK = Lock()


def _kept(method: Method) -> Method:
    """Share a method's arrays among all readers of a segment."""
    keep = cached(_CACHE, lambda self, *arguments: (method, self.identity, arguments), _LOCK)
    return cast(Method, keep(method))


_identities: WeakKeyDictionary[Any, Hashable] = WeakKeyDictionary()


class SegmentPostings:
    """Deleted documents may be among the results: deletions are the one thing that does change."""

    def __init__(self, reader: Any) -> None:
        self._reader = reader
        if reader not in _identities and type(reader.codec()) is W3Codec:
            _identities[reader] = _identity(reader)
        # The segment of a `BufferedWriter` grows, so nothing of it is found again.
        self.identity = _identities.get(reader) or object()

    @_kept
    def word(self, fieldname: str, word: str) -> tuple[Documents, NDArray[np.float32]]:
        """The documents that hold a word, and its weight in each."""
        documents, weights = [], []
        for block in self._blocks(fieldname, word):
            documents += block[0]
            weights += block[1]
        return np.array(documents, np.intp), np.array(weights, np.float32)

    @_kept
    def compound(self, fieldname: str, wording: Wording) -> Documents:
        """The documents that hold the words side by side; in a field without positions, anywhere."""
        documents = reduce(_shared, (self.word(fieldname, word)[0] for word in wording.words))
        if not len(documents) or not self._reader.schema[fieldname].format.supports("positions"):
            return documents
        starts = (self._places(fieldname, word) - offset for word, offset in zip(*wording, strict=True))
        return np.unique(reduce(_shared, starts) >> _POSITION_BITS)

    @_kept
    def lengths(self, fieldname: str) -> Floats:
        """Each document's length in the field, as Whoosh rounds it."""
        lengths = np.ones(self._reader.doc_count_all())
        for number in self._known():
            lengths[number] = self._reader.doc_field_length(number, fieldname, 1) or 1
        return lengths

    @_kept
    def ids(self, fieldname: str) -> NDArray[np.object_]:
        """Each document's stored value of the field, as a text. Empty where it has none."""
        ids = np.full(self._reader.doc_count_all(), "", object)
        for number in self._known():
            ids[number] = str(self._reader.stored_fields(number).get(fieldname, ""))
        return ids

    def _known(self) -> Any:
        """The documents that can be read. The segment of a `BufferedWriter` forgets deleted ones."""
        reader = self._reader
        return range(reader.doc_count_all()) if reader in _identities else reader.all_doc_ids()

    @_kept
    def _places(self, fieldname: str, word: str) -> Documents:
        """A number for each occurrence, ascending: the document in the high bits, the position in the low."""
        decode = self._reader.schema[fieldname].format.decode_positions
        places = [
            (document << _POSITION_BITS) + position
            for documents, _, values in self._blocks(fieldname, word)
            for document, value in zip(documents, values, strict=True)
            for position in decode(value)
        ]
        return np.sort(np.array(places, np.intp))

    def _blocks(self, fieldname: str, word: str) -> Iterator[tuple[Any, Any, Any]]:
        """Documents, weights and encoded positions. Whoosh's public way costs several calls a posting."""
        try:
            matcher = self._reader.postings(fieldname, word)
        except (TermNotFound, KeyError, ValueError):
            return
        if type(matcher) is FilterMatcher:
            # Wind back past any deleted documents: an older reader of this segment may still see them.
            matcher = matcher.child
            matcher.reset()
        while matcher.is_active():
            # Reading a posting also makes Whoosh decode its block.
            first = [matcher.id()], [matcher.weight()], [matcher.value()]
            if type(matcher) is W3LeafMatcher:
                yield matcher._ids, matcher._weights, matcher._values
                matcher._next_block()
            else:
                yield first
                matcher.next()


def _shared(first: Documents, second: Documents) -> Documents:
    """The numbers in both of two ascending arrays."""
    short, long = sorted((first, second), key=len)
    found: Documents = short[long.take(long.searchsorted(short), mode="clip") == short]
    return found


def _identity(reader: Any) -> Hashable:
    """What all readers of a segment share. Its name comes from `random`, and repeats under a fixed seed."""
    segment = reader.segment()
    name = segment.make_filename(segment.COMPOUND_EXT)
    try:
        storage = reader.storage().b
        return f"{storage.folder}/{name} {storage.file_modified(name)}"
    except (AttributeError, OSError):  # In memory, in several files, or merged away.
        return object()
