"""What a file leaves open, and the options that would settle it."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wells.store.errors import WellsError


class Choice(NamedTuple):
    option: str  # a field of `Options`
    value: str = ""  # as it is typed, such as gas=Qg; empty for a switch
    meaning: str = ""  # sample values, or the case in which it is right
    to_fill_in: bool = False  # whether its value is a word in capitals, for the user to replace

    @property
    def subject(self) -> tuple[str, str]:
        """Two choices of one subject cannot both hold."""
        return self.option, self.value.partition("=")[0] if self.option in ("map", "unit") else ""

    @property
    def placeholder(self) -> str:
        """The word in capitals."""
        return self.value.rpartition("=")[2]

    def filled_in(self, text: str) -> Choice:
        return self._replace(value=self.value.removesuffix(self.placeholder) + text, to_fill_in=False)

    @property
    def typed(self) -> str:
        return shlex.join(["--" + self.option.replace("_", "-"), *filter(None, [self.value])])


class Question(WellsError):
    """`blank` is the answer's form, with a word in capitals where only the user knows what belongs."""

    def __init__(self, text: str, blank: Choice, choices: Sequence[Choice] = (), sheet: int = 0) -> None:
        self.text, self.blank, self.choices = text, blank, list(choices)
        self.sheet = sheet  # its place in the ingest, for a question that the stored data raise
        self.file = 0  # likewise; the attempt fills this in
        offered = self.choices or [blank]
        width = max(len(choice.typed) for choice in offered)
        lines = [
            f"  {choice.typed:<{width}}   ({choice.meaning})" if choice.meaning else f"  {choice.typed}"
            for choice in offered
        ]
        super().__init__("\n".join([text, *lines]))

    @property
    def is_settled_by_its_blank(self) -> bool:
        """True where there is only one possible answer."""
        return self.blank in self.choices and not self.blank.to_fill_in

    @property
    def takes_any_answer(self) -> bool:
        """Whether the choices are only suggestions."""
        listed = any(choice.to_fill_in and choice.option == self.blank.option for choice in self.choices)
        return (
            self.blank.option in ("map", "unit", "encoding")
            and not listed
            and not self.is_settled_by_its_blank
        )

    @property
    def offered(self) -> list[Choice]:
        """To someone who can be asked."""
        return self.choices + [self.blank._replace(to_fill_in=True)] * self.takes_any_answer

    @property
    def trial(self) -> Choice | None:
        """An answer with which to look for further questions."""
        return next((choice for choice in self.choices if not choice.to_fill_in), None)

    def follows_from(self, earlier: Question) -> bool:
        """Whether it is the earlier one again, or about a column that its trial answer guessed."""
        guessed = earlier.blank.option == "map" and not earlier.is_settled_by_its_blank
        its_unit = self.blank.subject == ("unit", earlier.blank.subject[1])
        return self.blank.subject == earlier.blank.subject or (guessed and its_unit)


Ask = Callable[[Question], Choice]


def unit_question(text: str, field: str, choices: Sequence[Choice]) -> Question:
    other = Choice("unit", f"{field}=UNIT", "another unit" if choices else "", to_fill_in=True)
    return Question(text, other._replace(meaning="", to_fill_in=False), [*choices, other])


def refusal(questions: Sequence[Question], command: Sequence[str] | None, later: str = "") -> WellsError:
    """All of a file's questions. `command` is the command so far, in parts that are already quoted."""
    parts = list(filter(None, [*map(str, questions), later]))
    if command:
        settled = all(question.is_settled_by_its_blank for question in questions)
        lead = "If that is right, run:" if settled else "Put your answers in place of the capitals, and run:"
        parts.append(f"{lead}\n  {' '.join([*command, *(question.blank.typed for question in questions)])}")
    return WellsError("\n\n".join(parts))
