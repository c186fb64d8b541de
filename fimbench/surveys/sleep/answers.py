"""PSQI answers as people type them. Each reader gives None unless it understands the whole text.

A range stands for its midpoint, as the scoring sheet says.
"""

import math
import re

from fimbench.surveys.sleep.form import words

WIDEST_RANGE = 6  # hours between two clock times
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {
    **{word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())},
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "forty": "40",
    "sixty": "60",
    "half an hour": "30 min",
    "half a hour": "30 min",
    "half hour": "30 min",
    "an hour": "1 hour",
    "midnight": "12am",
    "noon": "12pm",
    "a.m": "am",
    "p.m": "pm",
    "in the morning": "am",
    "in the evening": "pm",
    "less than": "<",
    "under": "<",
    "more than": ">",
    "over": ">",
}
_SPELLING = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, _SPELLED))})(?![a-z])")
_FILLER = re.compile(
    r"/ ?(night|day)|(?<![a-z])(around|about|approx(imately|\.)?|roughly|maybe|probably"
    r"|usually|between|ish|o'?clock|on average|(per|a|each|at) (night|day)|at|in|or so)(?![a-z])"
    r"|^~|\.$|[()]"
)
_RANGE = re.compile(r"\s*(?:[-\u2013~]|(?<![a-z])(?:to|or)(?![a-z]))\s*")
# 830 and 2300 are clock times. 10.5 is not: it may be half past or, with a zero lost, ten to.
_CLOCK = re.compile(r"(\d\d?)(?:[:.h ]?([0-5]\d)(?::\d\d)?)? ?(?:([ap])m?\.?(?: \3m)?|h)?")
_AMOUNT = r"(\d+(?:[.,]\d+)?)"
_HOURS, _MINUTES = "h(?:ou)?r?s?", "m(?:in(?:ute)?s?)?"
_PLAIN = re.compile(rf"{_AMOUNT} ?(?:({_HOURS})|({_MINUTES}))?")
_MIXED = re.compile(rf"(\d\d?)(?::| ?{_HOURS} ?)([0-5]?\d)(?::00)? ?(?:{_HOURS}|{_MINUTES})?")
_DATE = re.compile(rf"(\d\d?)-({'|'.join(MONTHS)})|({'|'.join(MONTHS)})-(\d\d?)")

FREQUENCY = (
    ("not during the past month", "not during the last month", "not in the past month", "never"),
    ("less than once a week",),
    ("once or twice a week", "1-2 times a week"),
    ("three or more times a week", "3 or more times a week"),
)
QUALITY = (("very good",), ("fairly good",), ("fairly bad",), ("very bad",))
# Some forms ask how often enthusiasm was a problem, in place of how much.
PROBLEM = (
    ("no problem at all", "no problem", *FREQUENCY[0]),
    ("only a very slight problem", "only a very slight", *FREQUENCY[1]),
    ("somewhat of a problem", *FREQUENCY[2]),
    ("a very big problem", *FREQUENCY[3]),
)
_CODE_BESIDE = re.compile(r"^\(?\d ?[-=.:)] ?(?=[^\W\d])|[(\[]\d[)\]]$")


def _tidy(text: str) -> str:
    spelled = _SPELLING.sub(lambda word: _SPELLED[word[0]], text.casefold())
    if "between" in spelled:  # elsewhere "and" adds, as in "7 hours and 30"
        spelled = spelled.replace(" and ", " to ")
    return " ".join(_FILLER.sub(" ", spelled).split())


def bed_time(text: str) -> float | None:
    """The hour on a 24-hour clock. With no am or pm, 7 to 12 is at night, unless written as 07."""
    return _clock(text, evening=True)


def rising_time(text: str) -> float | None:
    return _clock(text, evening=False)


def _clock(text: str, evening: bool) -> float | None:
    tidy = re.sub(r"^12(?::00)? ?(?:am )?(?=12am$)", "", _tidy(text))  # "12 midnight"
    matches = [_CLOCK.fullmatch(part) for part in _RANGE.split(tidy)]
    ends = [_clock_readings(match, evening) if match else [] for match in matches]
    if len(ends) > 2 or not all(ends):
        return None
    # An end that says am or pm settles the other one, as in "11-1 am".
    spans = [((stop - start) % 24, start) for start in ends[0] for stop in ends[-1]]
    width, start = min(spans, key=lambda span: round(span[0], 6))
    return (start + width / 2) % 24 if width <= WIDEST_RANGE else None


def _clock_readings(match: re.Match[str], evening: bool) -> list[float]:
    """The hours that a clock time may mean, the usual one first."""
    hour, minutes = int(match[1]), int(match[2] or 0) / 60
    if match[3] and hour <= 12:
        return [hour % 12 + 12 * (match[3] == "p") + minutes]
    if hour > 24 or match[3] == "a":
        return []
    if hour > 12 or match[1].startswith("0"):
        return [hour % 24 + minutes]
    usual = hour + 12 * (evening and hour >= 7) + minutes
    return [usual % 24, (usual + 12) % 24]


def minutes_to_sleep(text: str) -> float | None:
    tidy = _tidy(text)
    minutes = _minutes(tidy.lstrip("<> "), unit=1, most=10 * 60)
    if minutes is None or (":" in tidy and minutes > 4 * 60):  # 10:00 may be ten minutes
        return None
    # A bound will do where all that it allows has the same score.
    if tidy.startswith("<"):
        return minutes / 2 if minutes <= 15 else None
    if tidy.startswith(">"):
        return math.floor(minutes) + 1 if minutes >= 60 else None
    return minutes


def hours_slept(text: str) -> float | None:
    minutes = _minutes(_tidy(text), unit=60, most=24 * 60)
    return None if minutes is None else round(minutes / 60, 9)


def is_date(text: str) -> bool:
    """Whether a spreadsheet has turned a range such as 6-7 into a date such as 7-Jun."""
    return bool(_DATE.fullmatch(text.casefold()))


def _minutes(text: str, unit: int, most: int) -> float | None:
    """The length of a time in minutes. A bare number counts `unit` minutes each."""
    if date := _DATE.fullmatch(text):  # whichever end became the month, the midpoint is the same
        return unit * (int(date[1] or date[4]) + MONTHS.index(date[2] or date[3]) + 1) / 2
    ends: list[float] = []
    for part in reversed(_RANGE.split(text)):  # "1-2 hours": the last unit goes for both
        if mixed := _MIXED.fullmatch(part):
            ends.append(60 * int(mixed[1]) + int(mixed[2]))
        elif plain := _PLAIN.fullmatch(part):
            unit = 60 if plain[2] else 1 if plain[3] else unit
            ends.append(unit * float(plain[1].replace(",", ".")))
        else:
            return None
    # "Twenty-five" falls, so it is no range.
    return sum(ends) / len(ends) if len(ends) <= 2 and most >= ends[0] >= ends[-1] else None


class Scale:
    """Reads the four choices of a question as 0 to 3, and a typed code as it is."""

    def __init__(self, choices: tuple[tuple[str, ...], ...]) -> None:
        self.codes = {_gist(text): code for code, texts in enumerate(choices) for text in texts}

    def __call__(self, text: str) -> float | None:
        if re.fullmatch(r"[0-4]([.,]0+)?", text):
            return int(text[0])
        return self.codes.get(_gist(_CODE_BESIDE.sub("", text)))


def _gist(text: str) -> frozenset[str]:
    """Forms differ in their small words, and in where they put them."""
    return frozenset(words(text)) - {"a", "the", "per", "each"}
