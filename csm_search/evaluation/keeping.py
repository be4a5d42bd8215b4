"""Write all that is needed to check an experiment or repeat it. The same input gives the same bytes."""

import json
import platform
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from csm_search.errors import InputError
from csm_search.evaluation.collection import Location
from csm_search.evaluation.plot import plot_gains
from csm_search.evaluation.relations import RelationsReport
from csm_search.evaluation.retrieval import RetrievalReport
from csm_search.evaluation.runs import Answer
from csm_search.retrieval.settings import SearchSettings
from csm_search.serialization import to_json
from csm_search.text import ANALYZER_VERSION

_PACKAGES = ("csm-search", "numpy", "scipy", "fugashi", "unidic-lite", "PyStemmer")
_SETTINGS = "settings.json"


def check_destination(folder: Location) -> None:
    """Refuse a folder in which saving could overwrite something other than earlier results."""
    path = Path(folder)
    if path.exists() and (not path.is_dir() or (any(path.iterdir()) and not _holds_results(path))):
        raise InputError(f"{folder} holds other things than results. Name a new or empty folder")


def save(report: RetrievalReport | RelationsReport, folder: Location) -> None:
    """Write a report's files to a folder that is new, empty, or holds earlier results, which they replace."""
    check_destination(folder)
    path = Path(folder)
    if path.exists() and _holds_results(path):
        earlier = json.loads((path / _SETTINGS).read_bytes())["files"]
        for file in path.rglob("*"):
            if file.relative_to(path).as_posix() in earlier:
                file.unlink()
    table = report.table()
    files: dict[str, Iterable[str]] = {"table.md": [table.markdown()], "table.csv": [table.csv()]}
    files["summary.json"] = [_json(report.summary, 2)]
    packages = list(_PACKAGES)
    record = {"settings": to_json(report.settings)}
    if isinstance(report, RetrievalReport):
        files |= _retrieval_files(report)
        packages += ["ir-measures", "pytrec-eval-terrier"]
        record["own"] = {
            name: to_json(given) if isinstance(given, SearchSettings) else getattr(given, "__qualname__", "")
            for name, given in report.own.items()
        }
    else:
        files["pairs.jsonl"] = map(_json, report.pairs)
    versions = {name: version(name) for name in packages}
    record["versions"] = {"python": platform.python_version(), "analyzer": ANALYZER_VERSION, **versions}
    record["files"] = sorted(files)
    for name, lines in {_SETTINGS: [_json(record, 2)], **files}.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        with (path / name).open("w", encoding="utf-8", errors="backslashreplace", newline="") as output:
            output.writelines(lines)


def _holds_results(folder: Path) -> bool:
    try:
        record = json.loads((folder / _SETTINGS).read_bytes())
        return "csm-search" in record["versions"] and isinstance(record["files"], list)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _retrieval_files(report: RetrievalReport) -> dict[str, Iterable[str]]:
    judgments = report.collection.judgments
    files: dict[str, Iterable[str]] = {
        "qrels.txt": (
            f"{_column(topic)} 0 {_column(document)} {grade}\n"
            for topic in report.collection.topics
            for document, grade in judgments.get(topic, {}).items()
        ),
    }
    if len(report.runs) > 1:
        files["gains.svg"] = [plot_gains(report)]
    for system, answers in report.runs.items():
        name = re.sub(r"[^\w.=+,-]", lambda found: quote(found[0], safe=""), system)
        files[f"runs/{name}.run"] = _run_lines(name, answers)
        files[f"expansions/{name}.jsonl"] = _expansion_lines(report.collection.topics, answers)
    return files


def _run_lines(name: str, answers: dict[str, Answer]) -> Iterator[str]:
    for topic, answer in answers.items():
        query = _column(topic)
        for rank, (document, score) in enumerate(zip(answer.ids, answer.scores, strict=True), 1):
            yield f"{query} Q0 {_column(document)} {rank} {score!r} {name}\n"


def _expansion_lines(topics: dict[str, str], answers: dict[str, Answer]) -> Iterator[str]:
    for topic, answer in answers.items():
        terms = {"typed": answer.typed, "added": [term._asdict() for term in answer.added]}
        yield _json({"id": topic, "query": topics[topic], **terms, "figures": answer.figures})


def _column(name: str) -> str:
    """TREC's files cannot hold white space in an id."""
    return name if len(name.split()) == 1 else re.sub(r"[\s%]", lambda found: quote(found[0]), name)


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(to_json(value), ensure_ascii=False, indent=indent) + "\n"
