"""A script that kills a trial's processes and deletes its scratch folder once its input closes.

The harness holds the other end of that pipe, so this also happens if the harness is killed. It is
a process of its own because a thread could not run while native code holds the GIL.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

import psutil


def main(pid: int, scratch: str) -> None:
    with suppress(psutil.Error):
        child = psutil.Process(pid)
        sys.stdin.read()
        for process in [child, *child.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # orphans have left the tree, but not the group
            os.killpg(pid, signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
