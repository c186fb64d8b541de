"""Defaults, data sets' usual options and experiments, composed by Hydra."""

from functools import cache
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from fimbench.cli.usage import CONFIGS, configs
from fimbench.errors import FimbenchError, unknown
from fimbench.harness.job import is_catalogued, is_file


def composed(*overrides: str) -> Any:
    with initialize_config_module(CONFIGS, version_base="1.3"):
        return OmegaConf.to_container(compose("config", list(overrides)), resolve=True)


def experiment(name: str) -> dict[str, Any]:
    """The defaults, under a built-in experiment or a user's YAML file."""
    if name in configs("experiment"):
        return composed(f"experiment={name}")
    if not is_file(name):
        raise unknown("experiment or file", name, configs("experiment"))
    try:
        own = OmegaConf.load(Path(name))
        if not isinstance(own, DictConfig) or not {"algo", "dataset", "sweeps", "defaults"} & set(
            own
        ):
            raise FimbenchError(f"{name} is no experiment: it has no line such as `algo: [a, b]`.")
        ConfigStore.instance().store("own", own, group="experiment", package="_global_")
        return composed("experiment=own")
    except (YAMLError, UnicodeError, HydraException, OmegaConfBaseException) as error:
        raise FimbenchError(f"{name} cannot be read: {' '.join(str(error).split())}") from None


@cache
def usual_options(dataset: str) -> dict[str, Any]:
    has_one = dataset.lower() in configs("dataset") and is_catalogued(dataset)
    return composed(f"dataset={dataset.lower()}")["usual"] if has_one else {}
