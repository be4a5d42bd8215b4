"""Index SciPy's reference manual, which is installed with csm-search, at the path that is given."""

import inspect
import re
import sys
from collections.abc import Iterator

from scipy import fft, integrate, interpolate, linalg, optimize, signal, sparse, spatial, special, stats

from csm_search import Document, Index


def pages() -> Iterator[Document]:
    for module in (fft, integrate, interpolate, linalg, optimize, signal, sparse, spatial, special, stats):
        for name in module.__all__:
            if callable(member := getattr(module, name)) and (text := inspect.getdoc(member)):
                title, _, body = re.split(r"\n(?:Examples|References)\n", text)[0].partition("\n\n")
                yield Document(f"{module.__name__}.{name}", body, title)


if __name__ == "__main__":
    with Index(sys.argv[1], create=True) as index:
        index.add(pages(), source="scipy")
        print(f"Indexed {len(index):,} pages of SciPy's manual")
