"""`related` beside its peers."""

import statistics
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks import related_peers
from benchmarks.timing import BANDS, draw_bands, median_ms, table
from csm_search import Document, Index, analyze
from csm_search.text.analysis import Analysis

TERMS_PER_BAND = 40


def run(documents: list[Document], index: Index, scratch: Path, opensearch: str | None, seed: int) -> None:
    """The peers get our candidate terms, ready analysed. We also analyse the query and clean the list."""
    words = _candidates(documents)
    counts = Counter(word for document in words for word in set(document))
    nouns = {word: count for word, count in counts.items() if count >= 5 and _is_one_word(word)}
    drawn = draw_bands(nouns, len(documents), 2 * TERMS_PER_BAND, seed)
    warming, bands = [band[1::2] for band in drawn], [band[::2] for band in drawn]

    def measure(related: related_peers.Related) -> list[float]:
        for band in warming:
            median_ms(related, band)
        medians = [median_ms(related, band) for band in bands]
        return [*medians, statistics.geometric_mean(medians)]

    results = {"csm-search": measure(index.related)}
    results["plain scipy in RAM"] = measure(related_peers.plain_scipy(words))
    results["Xapian ESet, all matches"] = measure(related_peers.xapian_eset(words, scratch / "eset"))
    results["gensim `most_similar`"] = measure(related_peers.gensim_word2vec(words))
    if opensearch:
        with ExitStack() as stack:
            related = stack.enter_context(related_peers.opensearch(words, opensearch, scratch / "opensearch"))
            results["OpenSearch `significant_terms`, all matches"] = measure(related)
    apart = [[token.key for token in analyze(_text(document)) if token.candidate] for document in documents]
    known = {word for document in apart for word in document}
    warming, bands = (
        [[word for word in band if word in known] for band in part] for part in (warming, bands)
    )
    results["plain scipy, without compounds"] = measure(related_peers.plain_scipy(apart))
    rows = (
        [name, *times, f"{times[-1] / results['csm-search'][-1]:.1f}x"] for name, times in results.items()
    )
    table("Related terms, top 10, median ms", ["", *BANDS, "geometric mean", "ours is faster by"], rows)


def _text(document: Document) -> str:
    return f"{document.text}\n\n{document.title}"


def _is_one_word(key: str) -> bool:
    return [token.key for token in analyze(key)] == [key]


def _candidates(documents: list[Document]) -> related_peers.Words:
    """Each document's candidate terms, compounds included, in the order of the text."""
    return [[sys.intern(term.key) for term in Analysis(_text(document)).terms] for document in documents]
