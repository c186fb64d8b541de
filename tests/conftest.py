import os
import signal

from hypothesis import HealthCheck, settings

os.environ["FIMBENCH_OFFLINE"] = "1"  # no test downloads anything
os.environ["COLUMNS"] = "200"  # tables look the same in any terminal
# A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Seeded, and with no deadline: a kernel's first call compiles it.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
