"""The child's side of an isolated call: see `isolation`."""

import gc
import os
import pickle
import sys
import threading
import traceback
from typing import Any


def main() -> None:
    # Whatever a plugin prints must not get into the messages.
    messages, one_at_a_time = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def send(kind: str, value: Any) -> None:
        with one_at_a_time:
            messages.write(pickle.dumps((kind, value)))
            messages.flush()

    gc.disable()  # imports are quicker; it is on again before anything is measured
    sys.path[:] = pickle.load(sys.stdin.buffer)
    function, arguments = pickle.load(sys.stdin.buffer)
    from fimbench.errors import FimbenchError

    try:
        send("returned", function(send, *arguments))
    except (FimbenchError, MemoryError) as error:
        send("raised", error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{place.filename.rpartition(os.sep)[2]}, line {place.lineno}"
        send("raised", RuntimeError(f"{type(error).__name__}: {error} ({where})"))


if __name__ == "__main__":
    main()
