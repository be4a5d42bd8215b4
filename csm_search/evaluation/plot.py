"""Each query's change in average precision, which shows the losses that a mean hides."""

import io
import warnings
from typing import Any

from csm_search.errors import needs_extra
from csm_search.evaluation.retrieval import RetrievalReport
from csm_search.evaluation.systems import BASELINE


def plot_gains(report: RetrievalReport) -> str:
    """An SVG image with a panel for each system but BM25."""
    with needs_extra("eval"):
        from matplotlib import rc_context
        from matplotlib.figure import Figure

    before = report.runs[BASELINE]
    names = [name for name in report.runs if name != BASELINE]
    # A fixed salt and no date make the file repeatable. The viewer's fonts draw the text, in any script.
    style: Any = {"svg.hashsalt": "csm", "svg.fonttype": "none", "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7, 0.6 + 1.4 * len(names)), layout="constrained")
        panels = figure.subplots(len(names), sharex=True, sharey=True, squeeze=False)[:, 0]
        for panel, name in zip(panels, names, strict=True):
            after, row = report.runs[name], report[name]
            changes = sorted((after[q].figures["AP"] - before[q].figures["AP"] for q in before), reverse=True)
            panel.stairs([max(change, 0) for change in changes], fill=True, color="#0072b2")
            panel.stairs([min(change, 0) for change in changes], fill=True, color="#d55e00")
            panel.axhline(0, color="black", linewidth=0.5)
            panel.set_title(f"{name}: {row.helped} helped, {row.hurt} hurt", loc="left", fontsize=10)
            panel.spines[["top", "right"]].set_visible(False)
        figure.supxlabel(f"Queries of {report.summary.collection}, sorted by change", fontsize=10)
        figure.supylabel("Change in AP against BM25", fontsize=10)
        image = io.StringIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return image.getvalue()
