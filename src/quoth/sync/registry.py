"""The rules that integrations add, in code or through an entry point."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

from quoth.errors import InputError
from quoth.sync.fields import Rule

ENTRY_POINTS = "quoth.sync_rules"

_registered: list[tuple[str, Rule]] = []


def register(skill_pattern: str, rules: Rule | Iterable[Rule]) -> None:
    """Run these rules, beside the built-in ones, for each skill id that matches a pattern such as `jira*`."""
    listed = list(rules) if isinstance(rules, Iterable) else [rules]
    if not isinstance(skill_pattern, str) or not all(map(callable, listed)):
        raise InputError("register takes a pattern of skill ids, and functions from fields to items")
    _registered.extend(entry for rule in listed if (entry := (skill_pattern.lower(), rule)) not in _registered)


def rules_for(skill: str) -> list[Rule]:
    return [*_installed(skill), *(rule for pattern, rule in _registered if fnmatchcase(skill, pattern))]


@cache
def _installed(skill: str) -> list[Rule]:
    """An entry point's name is its pattern, so a broken one fails only its own skills."""
    from importlib.metadata import entry_points

    return [point.load() for point in entry_points(group=ENTRY_POINTS) if fnmatchcase(skill, point.name.lower())]
