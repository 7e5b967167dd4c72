"""What a worker is asked on entry."""

from dataclasses import dataclass
from typing import Literal

from kintag.errors import KintagError

English = Literal["first language", "fluent", "intermediate", "basic"]
Sex = Literal["female", "male", "other"]
Education = Literal["primary school", "secondary school", "college", "postgraduate"]

FLUENT = ("first language", "fluent")
COLLEGE_OR_HIGHER = ("college", "postgraduate")
AGES = range(18, 121)
LONGEST_TEXT = 100


@dataclass(frozen=True)
class Questionnaire:
    """The paper's questions. A worker may leave all but the first unanswered."""

    english: English
    age: int | None = None
    sex: Sex | None = None
    occupation: str | None = None
    education: Education | None = None

    def check(self) -> None:
        if self.age is not None and self.age not in AGES:
            raise KintagError(f"The age should be from {AGES[0]} to {AGES[-1]}.")
        if self.occupation:
            plain_text(self.occupation, "occupation")


def plain_text(text: str, what: str) -> str:
    """One short line that a worker typed, without stray spaces."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_TEXT or not text.isprintable():
        raise KintagError(f"The {what} should be 1 to {LONGEST_TEXT} ordinary characters.")
    return text
