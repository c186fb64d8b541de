"""How much memory this process can still take."""

from pathlib import Path, PurePosixPath

import psutil

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


def available_memory() -> int:
    """Bytes that are free on the machine and within every container limit."""
    used = psutil.Process().memory_info().rss
    limits = (max(limit - used, 0) for limit in _container_limits())
    return min([psutil.virtual_memory().available, *limits])


def _container_limits() -> list[int]:
    """The memory limits of this process's control groups and their ancestors (Linux)."""
    lines = _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []
    groups = [PurePosixPath(line.split(":", 2)[2].lstrip("/")) for line in lines]
    files = {
        file
        for group in groups
        for folder in (group, *group.parents)
        for file in (
            _CGROUPS / folder / "memory.max",
            _CGROUPS / "memory" / folder / "memory.limit_in_bytes",
        )
    }
    texts = (file.read_text().strip() for file in files if file.is_file())
    return [int(text) for text in texts if text.isdigit()]
