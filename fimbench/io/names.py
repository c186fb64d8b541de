"""What the names of columns say about them. Each list goes from the surest spelling down."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from fimbench.io.labels import plain

_NUMBER = "(?:id|no|nr|num|number|key|code|ref)"
_THING = "(?:item|product|article|artikel|produkt|produit|producto|diagnosis|finding|disease)"

BASKET = (
    "(?:sales?)?(?:order|transaction|trans|txn?|invoice|basket|receipt|bill|cart|purchase|visit"
    f"|encounter|admission|checkup|session|bestell(?:ung)?|commande|pedido){_NUMBER}?|tid"
)
PERSON = f"(?:customer|client|member|user|patient|person|subject){_NUMBER}?"
ROW = (
    rf"(?:respondent|participant|passenger|record|row|case|response|student){_NUMBER}"
    r"|u?id|no|nr|index|unnamed0|column1|indexlevel0"
)
ID = [BASKET, PERSON, "id"]
ITEM = [
    f"{_THING}s?(?:name|description|title)?|diagnoses|basket|tags",
    "description|symptoms?|conditions?",
    f"{_THING}{_NUMBER}|sku|stockcode|upc|ean|icd(?:9|10)?(?:code)?|dx",
]
QUANTITY = ["quantity|qty|menge|quantité|cantidad", "units|count"]
SEVERITY = ["severity|localweight", "grade|level|weight"]
TOTAL = "(?:row|grand)?total|sum|all"
DATE = [r"\w*date|day|datum"]
SERIES = rf"(?:{_THING}|dx|diag|icd|tag|sku)s?\d+"  # Item 1, Item 2, ...


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return plain(name)


def is_like(name: Any, *patterns: str) -> bool:
    return any(re.fullmatch(pattern, _plain(str(name))) for pattern in patterns)


def best(names: Sequence[Any], patterns: Sequence[str]) -> list[int]:
    """The places of the names that fit the surest pattern that any fits."""
    spelled = [_plain(str(name)) for name in names]
    for fits in (re.compile(pattern).fullmatch for pattern in patterns):
        if places := [at for at, name in enumerate(spelled) if fits(name)]:
            return places
    return []


def is_id(name: Any) -> bool:
    return is_like(name, *ID) or bool(re.search(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$", str(name)))


def has_role(name: Any) -> bool:
    """Whether this is what people call a column, more than an item."""
    return is_like(name, *ID, ROW, *ITEM, QUANTITY[0], SEVERITY[0], SERIES)
