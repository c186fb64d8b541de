import sys

from fimbench.cli import main

sys.exit(main())
