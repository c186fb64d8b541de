"""What is said beside a result, on the screen and on its page."""

from fimbench.fuzzy import FuzzyPatterns
from fimbench.result import Result

CAUTION = "Patterns are associations, not causes or medical advice."


def notes_of(result: Result) -> tuple[str, ...]:
    caution = [CAUTION] if isinstance(result, FuzzyPatterns) and len(result) else []
    return (*getattr(result, "notes", ()), *caution)
