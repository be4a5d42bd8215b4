"""What a run of `add` or `sync` did, and how it is told."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from csm_search.documents import Changes, Problem, SourceState, Takeover
from csm_search.formats.sites.places import OUTSIDE
from csm_search.formats.sites.site import MACHINERY
from indexer.output import count, say
from indexer.sources.fingerprints import Outcome
from indexer.sources.names import FILE
from indexer.syncing.request import Request

NO_ARTICLES = "without articles"
NO_PDF = "PDF (to read them: pip install '.[pdf]')"
# A file that stays out for any other reason was understood: it is a draft, or the like.
_NOT_READ = frozenset(
    {"unsupported", "hidden", "link", "excluded", "without text", MACHINERY, OUTSIDE, NO_ARTICLES, NO_PDF}
)
_FILES_NAMED = 5
_PROBLEMS_SHOWN_PER_FILE = 20
_COUNTS = ("added", "updated", "unchanged", "removed", "gone")
_NOT_PRINTED = ("skipped_files", "settings", "due")


@dataclass
class Report:
    """The fields of `Changes`, summed over a run, and what became of the files."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    gone: int = 0
    takeovers: list[Takeover] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    files: int = 0
    read: int = 0
    unpublished: int = 0
    """Records that stay out."""
    skipped_files: dict[str, str] = field(default_factory=dict)
    settings: set[str] = field(default_factory=set)
    """The sites' settings files that were read."""
    due: float | None = None
    """When the next page is to appear or to expire."""

    def note_file(self, name: str, state: SourceState | None, unpublished: int) -> None:
        outcome = Outcome.of(state)
        self.gone += state.gone if state else 0
        self.unpublished += unpublished
        if outcome.left_out:
            self.skipped_files[name] = outcome.left_out
        if outcome.until:
            self.due = min(outcome.until, self.due or outcome.until)

    def take(self, changes: Changes) -> None:
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(changes, name))
        self.problems += changes.problems
        named = (
            replace(one, source=one.source.removeprefix(FILE), previous=one.previous.removeprefix(FILE))
            for one in changes.takeovers
        )
        self.takeovers = list(dict.fromkeys((*self.takeovers, *named)))

    def fail_if_nothing_read(self, paths: Sequence[str]) -> None:
        met = any(getattr(self, name) for name in _COUNTS) or self.unpublished or self.problems
        if met or not _NOT_READ.issuperset(self.skipped_files.values()):
            return
        named = [f"{name} ({reason})" for name, reason in self.skipped_files.items()]
        if len(named) > _FILES_NAMED:
            named[_FILES_NAMED:] = [f"and {len(named) - _FILES_NAMED:,} more, which --verbose names"]
        cause = f"has nothing that can be read. Skipped: {', '.join(named)}" if named else "has no documents"
        if NO_ARTICLES in self.skipped_files.values():
            cause += ". Name the fields of records with --id-field and --text-field"
        self.problems.append(Problem(", ".join(paths) or "the index's paths", cause))

    def show(self, request: Request) -> None:
        for name, reason in self.skipped_files.items() if request.verbose else ():
            say(f"{name}: skipped, {reason}")
        self._say_problems()
        for takeover in self.takeovers:
            say(_takeover(takeover))
        reasons = dict(Counter(self.skipped_files.values()).most_common())
        outcomes = ("added", "updated", "removed", "unchanged")
        parts = [", ".join(f"{getattr(self, outcome):,} {outcome}" for outcome in outcomes)]
        if self.gone:
            when = " once the problems are fixed" if self.problems else ""
            parts.append(f"{self.gone:,} gone from the source but kept (`sync` removes them{when})")
        if self.unpublished:
            parts.append(f"{count(self.unpublished, 'unpublished record')} left out")
        if reasons:
            detail = ", ".join(f"{reason}: {number:,}" for reason, number in reasons.items())
            parts.append(f"{count(len(self.skipped_files), 'file')} skipped ({detail})")
        if self.problems:
            parts.append(count(len(self.problems), "problem"))
        totals = {name: value for name, value in vars(self).items() if name not in _NOT_PRINTED}
        totals |= {"skipped": len(self.skipped_files), "skipped_by_reason": reasons}
        request.show(totals, ["Documents: " + "; ".join(parts)])

    def _say_problems(self) -> None:
        seen: Counter[str] = Counter()
        for problem in self.problems:
            seen[problem.source] += 1
            if seen[problem.source] <= _PROBLEMS_SHOWN_PER_FILE:
                hint = ". Name the fields with --id-field and --text-field"
                say(f"{problem}{hint if problem.cause.startswith('no field') else ''}")
        for source, number in seen.items():
            if number > _PROBLEMS_SHOWN_PER_FILE:
                say(f"{source}: {number - _PROBLEMS_SHOWN_PER_FILE:,} more problems; --json lists them all")


def _takeover(takeover: Takeover) -> str:
    records, same = count(takeover.documents, "record"), takeover.previous == takeover.source
    origin = "earlier in the same file" if same else f"from {takeover.previous or 'Python'}"
    return f"{takeover.source}: replaced {records} with the same id {origin}, such as {takeover.example!r}"
