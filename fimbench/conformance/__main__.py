"""usage: python -m fimbench.conformance ALGORITHM [OPTION=VALUE ...]

Tests an algorithm against brute force. ALGORITHM is an installed name, or module:function.
The options are the algorithm's own, and:

  inputs=150      random inputs for each task
  seconds=20      the time limit for one case
  megabytes=1000  the memory limit

The exit status is 0 if it passes, 1 if it fails, and 2 if it cannot be tested."""

import sys
from typing import Any

from omegaconf import OmegaConf

from fimbench.conformance import check
from fimbench.errors import FimbenchError


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0].startswith("-") or not all("=" in a for a in arguments[1:]):
        print(__doc__)
        return 0 if {"-h", "--help"} & set(arguments) else 2
    options: Any = OmegaConf.from_dotlist([a.removeprefix("algo.") for a in arguments[1:]])
    try:
        verdict = check(arguments[0], **options)
    except FimbenchError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(verdict)
    return 0 if verdict else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
