"""The `fimbench` command. It imports only what the run needs, so that it starts quickly."""

import atexit
import gc
import io
import sys

from fimbench.errors import FimbenchError

BAD_INPUT, INTERRUPTED = 2, 130
RARELY = 1_000_000  # new objects between runs of the garbage collector


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if arguments is None:
        # Scanning what numba and MLflow import, again and again and at exit, takes seconds.
        gc.set_threshold(RARELY)
        atexit.register(gc.freeze)
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except (FimbenchError, OSError, MemoryError) as error:
        from fimbench.report.terminal import warn

        warn(str(error) or "There is not enough memory.")
        return BAD_INPUT
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED


def _run(arguments: list[str]) -> int:
    if not arguments or {"-h", "--help", "help"} & set(arguments):
        from fimbench.cli.usage import usage

        print(usage())
        return 0
    if arguments == ["--version"]:
        from importlib.metadata import version

        print("fimbench", version("fimbench-mining"))
        return 0
    from fimbench.cli.request import Request

    request = Request.of(arguments)
    if request.report:
        from fimbench.cli.sweeps import report_again

        return report_again(request)
    if request.is_sweep:
        from fimbench.cli.sweeps import run_sweep

        return run_sweep(request)
    from fimbench.cli.single import run_once

    return run_once(request)
