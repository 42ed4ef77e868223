"""The cached models with their cards, and which of them is served."""

from dataclasses import dataclass
from functools import cached_property

from wells.store import documents, models
from wells.store.cadences import Cadence
from wells.store.database import Connection
from wells.store.errors import WellsError
from wells.store.models import Entry

from .cards import Card, ClassifierCard, ForecasterCard

CLASSIFIER = "classifier"


def forecaster_kind(cadence: Cadence) -> str:
    return f"{cadence.name} forecaster"


@dataclass(frozen=True)
class Model(Entry):
    """Its card is read when first needed, so that a damaged one stops only what uses it."""

    @classmethod
    def of(cls, entry: Entry) -> Model:
        return cls(**vars(entry))

    @cached_property
    def _read(self) -> Card | ValueError:
        try:
            if self.kind == CLASSIFIER:
                return documents.loads(self.card_text, ClassifierCard)
            return documents.loads(self.card_text, ForecasterCard)
        except ValueError as error:
            return error

    @property
    def damaged(self) -> bool:
        return isinstance(self._read, ValueError)

    @property
    def card(self) -> Card:
        if isinstance(self._read, ValueError):
            raise models.damaged(self.id, f"its card is unreadable: {self._read}")
        return self._read

    @property
    def outdated(self) -> bool:
        return not self.damaged and not self.card.is_current

    @property
    def renewal(self) -> str:
        return (
            f"Model {self.id} reads inputs that this release does not make, so it is not served."
            f" `{self.card.RENEWED_BY}` renews it."
        )

    def usable_card[C: (ForecasterCard, ClassifierCard)](self, kind: type[C]) -> C:
        if not isinstance(card := self.card, kind):
            raise WellsError(f"Model {self.id} is a {self.kind}, which does not fit here.")
        if self.outdated:
            raise WellsError(self.renewal)
        return card


def models_of(connection: Connection) -> list[Model]:
    """Newest first."""
    return [Model.of(entry) for entry in models.entries(connection)]


def candidates(known: list[Model], kind: str) -> list[Model]:
    """In order of claim to be served: the pinned model, then the newest that are no experiments."""
    own = [each for each in known if each.kind == kind and (each.pinned or not each.experiment)]
    return sorted(own, key=lambda each: (each.pinned, each.id), reverse=True)


def served(known: list[Model], kind: str) -> Model | None:
    return next((each for each in candidates(known, kind) if not each.outdated), None)
