"""Related terms and query expansion, learnt from a site's own Japanese or English articles."""

import lazy_loader

# The public names are those in __init__.pyi. They load on first use, so `--help` does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
