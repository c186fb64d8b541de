"""Option values as users type them. Each becomes a list of alternatives, usually of one."""

import csv
import os
import re
from itertools import islice
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from fimbench.errors import FimbenchError
from fimbench.harness.job import is_file

Settings = dict[str, list[Any]]

# Hydra's grammar would refuse many names and paths, and read others as numbers or sweeps.
TEXT = {"target", "title", "cluster", "psqi_columns", "columns"}
TEXT |= {"id", "item", "quantity", "severity", "ignore", "row_weights", "sheet", "sep", "item_sep"}
PATHS = {"out", "results", "experiment", "report"}
LISTS = {
    "include",
    "exclude",
    "ignore",
    "antecedent",
    "consequent",
    "measures",
    "prune",
    "programs",
}
MOST_VALUES = 10_000


def typed_settings(arguments: list[str]) -> Settings:
    settings = {}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals:
            example = f"dataset={argument}" if is_file(argument) else "min_support=1%"
            raise FimbenchError(
                f"{argument!r} is not an option: write name=value, as in {example}. "
                "See fimbench --help."
            )
        if not text:
            raise FimbenchError(f"{argument} needs a value, with no space after the =.")
        name = name.lstrip("+-").replace("-", "_") if "." not in name else name.lstrip("+")
        settings[name] = alternatives(name, text)
    return settings


def alternatives(name: str, value: Any) -> list[Any]:
    """From typed text, or from a value in a YAML file, where a list is a sweep."""
    if name in LISTS:
        return [_parts(value) if isinstance(value, str) else value]
    if isinstance(value, list):
        return value
    if not isinstance(value, str):
        return [value]
    if name.partition(".")[0] in TEXT:
        return [_unquoted(value)]
    if name in PATHS:
        return [os.path.expanduser(_unquoted(value))]  # noqa: PTH111 (the text is kept as typed)
    if name == "dataset" or (name == "weights" and not value.startswith("{")):
        return [value] if is_file(value) else list(map(os.path.expanduser, _parts(value)))
    found = _by_hydra(value)
    if not 0 < len(found) <= MOST_VALUES:
        raise FimbenchError(f"{name}={value} must give between 1 and {MOST_VALUES:,} values.")
    return found[0] if isinstance(found[0], list) and "." not in name else found


def _by_hydra(text: str) -> list[Any]:
    try:
        override = OverridesParser.create().parse_override(f"option={text}")
        if not override.is_sweep_override():
            return [override.value()]
        values = islice(override.sweep_iterator(), MOST_VALUES + 1)
        return [getattr(value, "text", value) for value in values]
    except HydraException:
        return [text]


def _parts(text: str) -> list[str]:
    """`a,b` or `[a,b]`. Quotes keep a comma within a part."""
    inner = text[1:-1] if text[:1] + text[-1:] == "[]" else text
    quote = "'" if re.search("(^|,) *'", inner) else '"'
    return [
        part for part in next(csv.reader([inner], quotechar=quote, skipinitialspace=True)) if part
    ]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise FimbenchError(f"{name}={value} must be true or false.")
    return value


def seconds(value: Any, name: str) -> float | None:
    if value is None:
        return None
    if not (found := re.fullmatch(r"(\d*\.?\d+) ?([smh]?)", str(value))) or not float(found[1]):
        raise FimbenchError(f"{name}={value} is not a time: write 90 (seconds), 5m or 1h.")
    return float(found[1]) * {"m": 60, "h": 3600}.get(found[2], 1)


def size(value: Any, name: str) -> int | None:
    """Bytes, from text such as 500MB or 2GiB. A bare number is in MB."""
    if value is None:
        return None
    found = re.fullmatch(r"(\d*\.?\d+) ?(?:([kmgt])(i?)b?)?", str(value).lower())
    if not found or not float(found[1]):
        raise FimbenchError(f"{name}={value} is not a size: write 500MB or 4GB.")
    power = 1 + "kmgt".index(found[2] or "m")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** power)
