"""What the catalogue knows about its data sets, and what their names mean."""

import re
from typing import NamedTuple

FIMI_ADDRESS = "http://fimi.uantwerpen.be/data"
DISCHARGES_ADDRESS = (
    "https://ftp.cdc.gov/pub/Health_Statistics/NCHS/Datasets/NHDS/nhds10/NHDS10.PU.txt"
)


class Fimi(NamedTuple):
    """A set of the FIMI repository."""

    rows: int
    about: str
    # By how many first rows they cover. Where that is not all of them, we have seen no more.
    digests: dict[int, str]


FIMI = {
    "chess": Fimi(
        3_196, "chess endgames, dense (R. Bayardo, from UCI)", {3_196: "aa151d257c14d942"}
    ),
    "mushroom": Fimi(8_124, "mushrooms, dense (R. Bayardo, from UCI)", {8_124: "8dfaf3695da5f8c0"}),
    "connect": Fimi(
        67_557, "Connect Four positions, dense (R. Bayardo, from UCI)", {67_557: "747697fa04fb31f1"}
    ),
    "pumsb": Fimi(49_046, "US census records, dense (R. Bayardo)", {4_334: "f97c638c2a9786d2"}),
    "pumsb_star": Fimi(49_046, "pumsb less its commonest items (R. Bayardo)", {}),
    "accidents": Fimi(
        340_183,
        "traffic accidents (Geurts et al., 2003)",
        {2_125: "79d223df8c64867d", 10_000: "1a54fbe075aeccc1"},
    ),
    "retail": Fimi(
        88_162, "shop baskets, sparse (Brijs et al., 1999)", {88_162: "5b4ff32729b1a5dc"}
    ),
    "kosarak": Fimi(990_002, "click streams, sparse (F. Bodon)", {25_000: "85c94c934914f4b0"}),
    "T10I4D100K": Fimi(
        100_000, "synthetic baskets (IBM's Quest generator)", {100_000: "b480c5f177ad2a87"}
    ),
    "T40I10D100K": Fimi(
        100_000, "long synthetic baskets (IBM's Quest generator)", {10_000: "19fe5acf707a227f"}
    ),
}

REBUILT = "pumsb_star-first4334-rebuilt"
REBUILT_DIGEST = "4cd562936f5ea364"
PARTS = (
    "accidents-first2125",
    "accidents-first10000",
    "kosarak-first25000",
    "pumsb-first4334",
    REBUILT,
    "T40I10D100K-first10000",
)


class Part(NamedTuple):
    """The first rows of a FIMI set."""

    name: str
    whole: str
    rows: int

    @property
    def about(self) -> str:
        whole = FIMI[self.whole]
        about = f"a part: the first {self.rows:,} of {whole.rows:,} rows of {whole.about}"
        rebuilt = ", less the items in 80% of them; not compared with the real pumsb_star"
        return about + rebuilt * (self.name == REBUILT)

    @property
    def sources(self) -> list[str]:
        """The sets that it can be cut from, the smallest first."""
        parts = (part for name in PARTS if name != REBUILT and (part := part_of(name)))
        larger = [
            part.name for part in parts if part.whole == self.whole and part.rows >= self.rows
        ]
        return [self.name, *larger, self.whole]


def part_of(name: str) -> Part | None:
    if name == REBUILT:
        return Part(name, "pumsb", 4_334)
    whole, _, rows = name.partition("-first")
    fits = whole in FIMI and rows.isdecimal() and 0 < int(rows) <= FIMI[whole].rows
    return Part(name, whole, int(rows)) if fits else None


_NUMBER = r"([1-9]\d*[KM]?)"
_QUEST = re.compile(
    rf"T{_NUMBER}I{_NUMBER}D{_NUMBER}(?:N{_NUMBER})?(?:L{_NUMBER})?(?:S(\d{{1,9}}))?"
)


class QuestShape(NamedTuple):
    """The letters of a name such as T10I4D1M or T10I4D1MN50KL5KS7, in this order."""

    row_length: int
    pattern_length: int
    rows: int
    items: int = 1_000
    patterns: int = 2_000
    seed: int = 0

    @classmethod
    def named(cls, name: str) -> "QuestShape | None":
        if not (match := _QUEST.fullmatch(name.upper())):
            return None
        given = (
            (field, text) for field, text in zip(cls._fields, match.groups(), strict=True) if text
        )
        return cls(
            **{field: int(text.replace("M", "KK").replace("K", "000")) for field, text in given}
        )

    @property
    def about(self) -> str:
        return (
            f"synthetic baskets from the Quest generator: {self.rows:,} rows of about "
            f"{self.row_length} items, patterns of about {self.pattern_length}"
        )
