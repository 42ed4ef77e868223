"""The paper's Table 4: the 2D-CNN and its rivals, on the same examples and the same held-out wells."""

from statistics import fmean, pstdev

from wells.modelling.records.well_types import ComparedMethod
from wells.store.histories import Array
from wells.store.progress import Progress, silent

from . import rivals, scores, training
from .classifier import TESTED, UNTESTED, softmax
from .splits import Lesson, Split

_METHODS = ("BP network", "XGBoost", "LightGBM", "LSTM", "1D-CNN", training.CNN)
_TEACHERS = {TESTED: "teacher: nearest centre", UNTESTED: "teacher: logistic regression"}


def _chances(split: Split, method: str, variant: str) -> Array:
    """For the held-out wells."""
    judged = split.judged(variant)
    if method in _TEACHERS.values():
        return split.teacher(variant)(judged)
    if method in rivals.TREES:
        return rivals.TREES[method](split.examples(variant), judged, split.lesson.options.seed)
    return softmax(training.fit(split, method, variant).logits(judged))


def compare(lesson: Lesson, progress: Progress = silent) -> list[ComparedMethod]:
    """Precision, recall and F1 are means over the types."""
    splits, rows = lesson.splits(), []
    jobs = [
        (variant, method)
        for variant, teacher in _TEACHERS.items()
        for method in (*_METHODS, *[teacher] * lesson.recipe.taught)
    ]
    for index, (variant, method) in enumerate(jobs):
        chances = []
        for place, split in enumerate(splits):
            progress(f"Training the {method} for {variant}", (index + place / len(splits)) / len(jobs))
            chances.append(_chances(split, method, variant))
        score = scores.agreement(chances, splits)
        rows.append(
            ComparedMethod(
                wells=variant,
                method=method,
                accuracy=score.accuracy,
                spread=pstdev(score.by_fold) if len(splits) > 1 else None,
                precision=fmean(row.precision for row in score.by_type),
                recall=fmean(row.recall for row in score.by_type),
                f1=fmean(row.f1 for row in score.by_type),
                majority=score.majority,
            )
        )
    return rows
