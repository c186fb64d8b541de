"""Numbers as users give them, checked. A threshold becomes a count here and nowhere else."""

import math
from numbers import Integral

from fimbench.errors import FimbenchError


def share(value: object, name: str, *, zero: bool = False) -> float:
    """A share in (0, 1], from a fraction or from text such as "5%". `zero` allows 0 too."""
    text = str(value).strip()
    try:
        # Moving the point in the text keeps 7% the very same float as 0.07.
        number = float(text[:-1].strip() + "e-2" if text.endswith("%") else text)
    except ValueError:
        raise FimbenchError(f"{name}={value} is not a share: write 0.05 or 5%.") from None
    if 0 < number <= 1 or (zero and number == 0):
        return number
    example = f"{number:g}" if 1 < number <= 100 and "%" not in text else "10"
    advice = f"write {name}={example}% for a percentage"
    if name == "min_support":
        rows = int(number) if number > 1 and number.is_integer() else 10
        advice += f", or min_count={rows} for a number of rows"
    lowest = "at least 0" if zero else "above 0"
    raise FimbenchError(f"{name}={value} must be {lowest} and at most 1: {advice}.")


def whole(value: object, name: str, least: int = 1) -> int:
    """A whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    integral = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not integral or (number := int(value)) < least:  # type: ignore[call-overload]
        raise FimbenchError(f"{name}={value} must be a whole number, {least} or more.")
    return number


def least_count(fraction: float, rows: int) -> int:
    """The least count c, 1 or more, for which `c / rows >= fraction`."""
    count = max(1, math.ceil(fraction * rows) - 1)
    while count < rows and count / rows < fraction:
        count += 1
    return count


def threshold(min_support: object, min_count: object, rows: int) -> int | None:
    """The count that `min_support` or `min_count` asks for; None if neither is given."""
    if min_support is None:
        return None if min_count is None else whole(min_count, "min_count")
    if min_count is not None:
        raise FimbenchError("Give min_support or min_count, not both.")
    return least_count(share(min_support, "min_support"), rows)
