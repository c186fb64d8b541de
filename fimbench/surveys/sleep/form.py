"""The questions and scores of the PSQI, and the column names under which files keep them."""

import re
from collections.abc import Mapping, Sequence

from fimbench.errors import FimbenchError, unknown
from fimbench.surveys.tables import squeezed

# key: what it asks, its name in the Human Connectome Project, and words from the printed question
QUESTIONS = {
    "q1": ("bed time", "bedtime", "(gone|go|went) to bed|^(usual )?bed ?time$"),
    "q2": ("minutes to fall asleep", "min2asleep", "(how long|minutes).* fall asleep"),
    "q3": ("rising time", "getuptime", "up in the morning|^(getting up|rising|wake( up)?) time$"),
    "q4": ("hours slept", "amtsleep", "hours of (actual )?sleep|^hours slept$"),
    "q5a": ("cannot get to sleep", "latency30min", "within (30|thirty) min"),
    "q5b": ("wakes up", "wakeup", "middle of the night"),
    "q5c": ("bathroom", "bathroom", "use the (bathroom|toilet)"),
    "q5d": ("breathing", "breathe", "breathe comfortably"),
    "q5e": ("cough or snore", "snore", "cough or snore"),
    "q5f": ("too cold", "toocold", "too cold"),
    "q5g": ("too hot", "toohot", "too hot"),
    "q5h": ("bad dreams", "baddream", "bad dreams"),
    "q5i": ("pain", "pain", "(have|had) pain"),
    "q5j_comment": ("the other reason", "q5jcom", "other reason.* describe"),
    "q5j": ("other reason", "other", "other reason|because of this"),
    "q6": ("quality", "quality", "rate your sleep quality"),
    "q7": ("medication", "sleepmeds", "medicine.* sleep"),
    "q8": ("staying awake", "daystayawake", "staying awake"),
    "q9": ("enthusiasm", "dayenthusiasm", "enthusiasm"),
}
OPTIONAL = ("q5j", "q5j_comment")
# In their numbered order, each with its name on Pittsburgh's scoring sheet and its questions.
COMPONENTS = {
    "sleep_quality": ("slpqual", ["q6"]),
    "sleep_latency": ("laten", ["q2", "q5a"]),
    "sleep_duration": ("durat", ["q4"]),
    "sleep_efficiency": ("hse", ["q1", "q3", "q4"]),
    "sleep_disturbance": ("distb", [f"q5{letter}" for letter in "bcdefghij"]),
    "sleep_medication": ("meds", ["q7"]),
    "daytime_dysfunction": ("daydys", ["q8", "q9"]),
}
TOTAL, POOR = "PSQI", "poor_sleep"
SCORES = (*COMPONENTS, TOTAL, POOR)


def _number(key: str) -> str:
    return "0?" + key[1:].replace("_comment", "(com|comment|text|desc|other)")


# From the surest kind of name to the least sure. Short names are compared without their spaces.
_NAMED = {
    **{key: f"psqi(q?{_number(key)}|{name})" for key, (_, name, _) in QUESTIONS.items()},
    **{
        key: f"psqi((comp(onent)?|c|item)0?{at}|{name})|(psqi)?{key.replace('_', '')}"
        for at, (key, (name, _)) in enumerate(COMPONENTS.items(), 1)
    },
    TOTAL: "(global|total)?psqi(global|total|sum)?(score)?",
}
_WORDED = {key: f".*({words}).*" for key, (_, _, words) in QUESTIONS.items()}
_NUMBERED = {key: f"q{_number(key)}" for key in QUESTIONS}
_KINDS = [
    (re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in kind.items())), gap)
    for kind, gap in ((_NAMED, ""), (_WORDED, " "), (_NUMBERED, ""))
]


def find_columns(
    names: Sequence[str], given: Mapping[str, str] | None = None, option: str = ""
) -> dict[str, list[str]]:
    """The columns that could be each question or score. What the user has `given` goes first."""
    by_lower_case = {name.casefold(): name for name in names} | {name: name for name in names}
    found: dict[str, list[str]] = {}
    if not isinstance(given, Mapping | None):
        raise FimbenchError(f"{given!r} does not say which question it is. {advice('q1', option)}")
    for key, column in (given or {}).items():
        if str(key).lower() not in QUESTIONS:
            raise unknown("PSQI question", key, QUESTIONS)
        text = squeezed(column)
        if (name := by_lower_case.get(text, by_lower_case.get(text.casefold()))) is None:
            raise unknown("column", column, names)
        found[key.lower()] = [name]
    for pattern, gap in _KINDS:
        settled, taken = set(found), {name for names in found.values() for name in names}
        for name in names:
            match = name not in taken and pattern.fullmatch(gap.join(words(name)))
            if match and match.lastgroup not in settled:
                found.setdefault(str(match.lastgroup), []).append(name)
    # "Other reason(s), please describe" is the only heading that some forms give the frequency.
    if "q5j" not in found and len(found.get("q5j_comment", ())) == 1:
        found["q5j"] = found.pop("q5j_comment")
    return found


def has_questions(found: Mapping[str, list[str]]) -> bool:
    return all(key in found for key in QUESTIONS if key not in OPTIONAL)


def has_components(found: Mapping[str, list[str]]) -> bool:
    return all(len(found.get(key, ())) == 1 for key in COMPONENTS)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def question_columns(found: Mapping[str, list[str]], option: str) -> dict[str, str]:
    """One column for each question, or an error that says how to name it with `option`."""
    for key, (asks, _, _) in QUESTIONS.items():
        if len(columns := found.get(key, [])) > 1:
            raise FimbenchError(
                f"PSQI question {key} ({asks}) could be {' or '.join(map(repr, columns))}. "
                + advice(key, option)
            )
    if missing := [key for key in QUESTIONS if key not in found and key not in OPTIONAL]:
        listed = ", ".join(f"{key} ({QUESTIONS[key][0]})" for key in missing)
        raise FimbenchError(f"No column was found for PSQI {listed}. {advice(missing[0], option)}")
    return {key: found[key][0] for key in QUESTIONS if key in found}


def advice(key: str, option: str) -> str:
    in_python = f'{option}={{"{key}": "COLUMN"}}'
    return f'Name its column with {option}.{key}="COLUMN", or in Python {in_python}.'
