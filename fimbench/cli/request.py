"""What the user asked for: the typed options laid over an experiment and the defaults."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, product
from math import prod
from pathlib import Path
from typing import Any

from fimbench.cli import composing
from fimbench.cli.values import MOST_VALUES, Settings, alternatives, typed_settings
from fimbench.errors import FimbenchError

SWEEP_FLAGS = {"-m", "--multirun"}
ONLY_IN_SWEEPS = {"experiment", "repeats", "repeat_under", "measure", "programs"}
# These hold for a whole run. The other options may differ from trial to trial.
GENERAL = (
    *("out", "show", "track", "mlflow", "results", "cluster", "repeats", "repeat_under"),
    *("programs", "title", "summary", "experiment", "report"),
)
SELECTORS = ("dataset", "task", "measure")
THRESHOLDS = {"min_support", "min_count"}


@dataclass(frozen=True)
class Request:
    typed: Settings
    general: dict[str, Any]
    grids: list[Settings]
    omit: list[Settings]
    is_sweep: bool

    @classmethod
    def of(cls, arguments: list[str]) -> "Request":
        typed = typed_settings([word for word in arguments if word not in SWEEP_FLAGS])
        name = typed.get("experiment", [None])[0]
        config = composing.experiment(name) if name else composing.composed()
        is_sweep = bool(SWEEP_FLAGS & set(arguments) or ONLY_IN_SWEEPS & typed.keys()) or any(
            len(values) > 1 for values in typed.values()
        )
        sweeps, omit = _listed(config, "sweeps"), _listed(config, "omit")
        in_sweeps, _ = config.pop("in_sweeps"), config.pop("usual")
        if is_sweep:
            config |= {key: value for key, value in in_sweeps.items() if config.get(key) is None}
        grids = _with_typed([_overlaid(_settings(config), grid) for grid in sweeps or [{}]], typed)
        return cls(typed, {key: _only(grids[0], key) for key in GENERAL}, grids, omit, is_sweep)

    @property
    def report(self) -> str | None:
        return self.general["report"]

    @property
    def results(self) -> Path:
        return Path(self.general["results"])

    def points(self) -> Iterator[dict[str, Any]]:
        """Every combination of the values, but for those that the experiment omits."""
        for grid in self.grids:
            if prod(map(len, grid.values())) > MOST_VALUES:
                raise FimbenchError(f"A sweep can have {MOST_VALUES:,} combinations at most.")
            for values in product(*grid.values()):
                pairs = zip(grid, values, strict=True)
                point = {
                    key: found for key, found in pairs if found is not None and key not in GENERAL
                }
                variants = [point, *(_as_program(point, path) for path in self.general["programs"])]
                yield from filterfalse(self._is_omitted, variants)

    def _is_omitted(self, point: dict[str, Any]) -> bool:
        return any(all(point.get(key) in rule[key] for key in rule) for rule in self.omit)


def _as_program(point: dict[str, Any], program: str) -> dict[str, Any]:
    """The same workload for a native program, given as PATH or PATH@STYLE."""
    path, _, style = program.partition("@")
    shared = {name: value for name, value in point.items() if not name.startswith("algo.")}
    return shared | {"algo": "program", "algo.path": path, "algo.style": style or "fimi"}


def _listed(config: dict[str, Any], key: str) -> list[Settings]:
    entries = config.pop(key)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise FimbenchError(f"`{key}` must be a list, each entry with options of its own.")
    return list(map(_settings, entries))


def _settings(options: dict[str, Any]) -> Settings:
    """In YAML, `algo: {name: maxfsfp, theta: 0.1}` stands for `algo` and `algo.theta`."""
    if isinstance(algo := options.get("algo"), dict):
        own = {f"algo.{key}": value for key, value in algo.items() if key != "name"}
        options = options | own | {"algo": algo.get("name")}
    return {str(name): alternatives(str(name), value) for name, value in options.items()}


def _overlaid(under: Settings, over: Settings) -> Settings:
    replaced = THRESHOLDS if THRESHOLDS & over.keys() else set()
    return {key: values for key, values in under.items() if key not in replaced} | over


def _with_typed(grids: list[Settings], typed: Settings) -> list[Settings]:
    """A typed data set, task or measure that the grids list selects those; all else overrides."""
    for key in typed.keys() & SELECTORS:
        if all(any(value in grid[key] for grid in grids) for value in typed[key]):
            narrowed = (grid | {key: [v for v in grid[key] if v in typed[key]]} for grid in grids)
            grids = [grid for grid in narrowed if grid[key]]
            typed = {name: values for name, values in typed.items() if name != key}
    return [_overlaid(grid, typed) for grid in grids]


def _only(grid: Settings, key: str) -> Any:
    values = grid.get(key, [None])
    if len(values) != 1:
        raise FimbenchError(f"{key} takes one value.")
    return values[0]
