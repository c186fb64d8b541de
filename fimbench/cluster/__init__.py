"""Sweeps and mining on Dask. Nothing here is imported until `cluster=` is given."""

from importlib.util import find_spec

from fimbench.errors import Unavailable

if not find_spec("distributed"):
    raise Unavailable("cluster= needs Dask: pip install 'dask[dataframe,distributed]' cryptography")
