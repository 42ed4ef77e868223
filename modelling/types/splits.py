"""Dividing the tested wells into those that a classifier learns from and those that judge it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wells.modelling.records.cards import ClassifierOptions
from wells.modelling.records.presets import PRESETS, TypingRecipe
from wells.modelling.records.well_types import Clustering
from wells.modelling.runtime import folds
from wells.store.errors import WellsError
from wells.store.histories import Array

from . import clustering, expectation, teacher
from .classifier import EXPECTED, FLOWED, TESTED, UNTESTED, visible
from .encoding import Encoder
from .indicators import Indicators, known_after_flow
from .teacher import Examples, Teacher


@dataclass(frozen=True)
class Lesson:
    """Tested wells, with the types that a clustering gave them."""

    wells: Indicators
    clustering: Clustering
    options: ClassifierOptions

    @property
    def recipe(self) -> TypingRecipe:
        return PRESETS[self.options.preset].typing

    @cached_property
    def labels(self) -> Array:
        label = dict(zip(self.clustering.wells, self.clustering.labels, strict=True))
        return np.array([label[name] for name in self.wells.wells])

    @cached_property
    def groups(self) -> Array | None:
        if not (name := self.options.group):
            return None
        groups = self.wells.columns[name].astype(str)
        if (count := len(np.unique(groups))) < max(5, self.options.folds):
            raise WellsError(f"{name!r} has only {count} values, too few to hold groups out.")
        return groups

    @property
    def before_flow(self) -> list[str]:
        """The indicators that productivity is expected from."""
        usable = self.clustering.selection.usable
        return [name for name in usable if not known_after_flow(name)] or usable

    @cached_property
    def inputs(self) -> dict[str, list[str]]:
        """By variant. A type depends on the selected indicators, and on actual or expected productivity."""
        selection = self.clustering.selection
        selected, expects = [*selection.importance], self.recipe.expects
        later = [*filter(known_after_flow, selection.usable if expects else selected)]
        early = [name for name in selected if name not in later] + [EXPECTED] * expects
        flowed = {FLOWED: early + later} if later else {}
        return {TESTED: [*selected, self.wells.target], **flowed, UNTESTED: early}

    @cached_property
    def names(self) -> list[str]:
        """The network's columns, of which each variant sees some."""
        return [*dict.fromkeys(name for names in self.inputs.values() for name in names)]

    def splits(self) -> list[Split]:
        """One split, or folds in each repeat; even over types, or by whole groups."""
        options, count = self.options, len(self.wells)
        if options.folds == 1:
            return [
                Split(
                    self, folds.held_out(count, self.recipe.held_out, options.seed, self.groups, self.labels)
                )
            ]
        repeats = (
            folds.assign(count, options.folds, options.seed + each, self.groups, self.labels)
            for each in range(options.repeats)
        )
        return [Split(self, fold == each) for fold in repeats for each in range(options.folds)]


class Split:
    """Scalers, the regression and the teacher see the wells that are not `held` out, and no others."""

    def __init__(self, lesson: Lesson, held: Array) -> None:
        self.lesson, self.held = lesson, held
        self.labels, self.truth = lesson.labels[~held], lesson.labels[held]

    @cached_property
    def regression(self) -> expectation.Regression:
        lesson = self.lesson
        groups = None if lesson.groups is None else lesson.groups[~self.held]
        return expectation.fit(lesson.wells.take(~self.held), lesson.before_flow, groups, lesson.options.seed)

    @cached_property
    def wells(self) -> Indicators:
        """Of both sides, each with the productivity that models which never saw it expect."""
        wells = self.lesson.wells
        return wells.with_column(EXPECTED, self.regression.expected(wells).middle)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.fit(self.wells.take(~self.held), self.lesson.names, self.lesson.recipe.by_rank)

    @cached_property
    def _learning(self) -> Array:
        return self.encoder.scaled(self.wells.take(~self.held), training=True)

    @cached_property
    def _judged(self) -> Array:
        return self.encoder.scaled(self.wells.take(self.held))

    def learning(self, variant: str) -> Array:
        return visible(self._learning, self.lesson.names, self.lesson.inputs[variant])

    def judged(self, variant: str) -> Array:
        return visible(self._judged, self.lesson.names, self.lesson.inputs[variant])

    def teacher(self, variant: str) -> Teacher:
        lesson, inputs = self.lesson, self.learning(variant)
        if variant != TESTED:
            return teacher.logistic(inputs, self.labels)
        shares = clustering.shares(lesson.clustering.selection.importance, lesson.clustering.settings)
        # The tested variant's inputs are the network's first columns.
        return teacher.nearest_centre(inputs, self.labels, np.pad(shares, (0, inputs.shape[1] - len(shares))))

    def examples(self, variant: str) -> Examples:
        """The same for every method."""
        real = Examples.real(self.learning(variant), self.labels)
        if not self.lesson.recipe.taught:
            return real
        return real.with_made_up(self.teacher(variant), np.random.default_rng(self.lesson.options.seed))
