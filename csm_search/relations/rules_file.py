"""Export the owner's rules to a table, and import them from one."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, cast, get_args

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.lists.rules import read_rules, rules_table
from csm_search.relations.curation import Rule, RuleChanges, chained_aliases, in_order, rule_for
from csm_search.store import rules
from csm_search.store.rules import Action, StoredRule
from csm_search.store.transaction import Transaction

_PROBLEMS_SHOWN = 5


def export_rules(listed: Sequence[Rule], file: str | os.PathLike[str] | BinaryIO) -> int:
    by_action = sorted(listed, key=lambda rule: rule.action)
    table = rules_table((rule.action, rule.term, rule.other or "") for rule in by_action)
    if isinstance(file, str | os.PathLike):
        Path(file).write_bytes(table)
    else:
        file.write(table)
    return len(listed)


def import_rules(txn: Transaction, path: Path, add: bool) -> RuleChanges:
    """A bad row raises, which undoes the transaction."""
    lines = _read(txn, path)
    before = set(rules.every(txn))
    for rule in () if add else before - lines.keys():
        rules.delete(txn, rule)
    for rule in lines.keys() - before:
        rules.put(txn, rule)
    _refuse([Problem(str(path), cause, lines.get(rule)) for rule, cause in chained_aliases(txn).items()])
    after = set(rules.every(txn))
    return RuleChanges(in_order(after - before), in_order(before - after), len(before & after))


def _read(txn: Transaction, path: Path) -> dict[StoredRule, int | None]:
    """Each rule with its line."""
    found: dict[bytes, tuple[StoredRule, int | None]] = {}
    problems = []
    for row in read_rules(path, get_args(Action)):
        if isinstance(row, Problem):
            problems.append(row)
            continue
        action, term, other = row.values
        try:
            rule = rule_for(txn, cast(Action, action), term, other or None)
            first, line = found.setdefault(rule.subject, (rule, row.line))
            if first.action != action or (action == "alias" and first.other != rule.other):
                raise InputError(f"this {action} contradicts the {first.action} on line {line}")
        except InputError as error:
            problems.append(Problem(str(path), str(error), row.line))
    _refuse(problems)
    return dict(found.values())


def _refuse(problems: list[Problem]) -> None:
    if problems:
        shown = "; ".join(map(str, problems[:_PROBLEMS_SHOWN]))
        more = f"; and {rest:,} more" if (rest := len(problems) - _PROBLEMS_SHOWN) > 0 else ""
        raise InputError(f"{shown}{more}. No rule was changed")
