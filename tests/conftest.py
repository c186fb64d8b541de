import os

from hypothesis import HealthCheck, settings

os.environ["FIMBENCH_OFFLINE"] = "1"  # no test downloads anything

# Seeded, and with no deadline: a kernel's first call compiles it.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
