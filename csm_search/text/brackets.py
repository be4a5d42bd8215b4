from collections.abc import Iterator

from csm_search.text.statements import Statement
from csm_search.text.stream import Spans, Stream


def statements(stream: Stream, terms: Spans) -> Iterator[Statement]:
    return iter(())
