"""Training the classifier on a clustering's types, and scoring it on wells that were held out."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from msgspec import structs

from wells.modelling.records.cards import ClassifierCard, Variant
from wells.modelling.runtime.schedule import Batch, learning_rate
from wells.modelling.runtime.tensorflow_runtime import to_onnx
from wells.store import documents
from wells.store.histories import Array
from wells.store.progress import Progress, silent

from . import expectation, networks, scores
from .classifier import TESTED, Classifier, softmax
from .splits import Lesson, Split

CNN = "2D-CNN"
_STEPS, _STEPS_IF_TESTED, _BATCH, _RATE = 60, 160, 128, 0.02
_CURVE_POINTS = 20
_TEMPERATURES = np.geomspace(0.4, 4, 31)

Curves = dict[str, list[float]]


@lru_cache(maxsize=4)
def _learner(method: str, width: int, dropout: float, seed: int) -> networks.Learner:
    return networks.Learner(networks.build(method, width, dropout, seed))


def _batches(split: Split, variant: str) -> list[Batch]:
    options, examples = split.lesson.options, split.examples(variant)
    rng, count = np.random.default_rng(options.seed), len(examples.weights)
    if split.lesson.recipe.taught:
        steps = _STEPS_IF_TESTED if variant == TESTED else _STEPS  # sharp borders take longer
        chosen = [*rng.choice(count, (steps, _BATCH), p=examples.weights)]
        rates = [learning_rate(_RATE, step, steps) for step in range(steps)]
    else:
        order = np.concatenate([rng.permutation(count)[:5000] for _ in range(options.epochs)])
        chosen = np.split(order, range(4, len(order), 4))
        rates = [0.001] * len(chosen)
    return [
        Batch((examples.inputs[rows], examples.chances[rows]), rate)
        for rows, rate in zip(chosen, rates, strict=True)
    ]


def fit(
    split: Split, method: str, variant: str, watch: Callable[[networks.Learner], None] | None = None
) -> networks.Learner:
    """The result holds until the next call. `watch` is shown the network a few times as it learns."""
    lesson = split.lesson
    learner = _learner(method, len(lesson.names), lesson.recipe.dropout, lesson.options.seed)
    learner.restart()
    batches = _batches(split, variant)
    every = max(1, len(batches) // _CURVE_POINTS)
    learner.descent.run(batches, lambda step: watch(learner) if watch and not step % every else None)
    return learner


def _recorder(split: Split, variant: str, curves: Curves) -> Callable[[networks.Learner], None]:
    sides = {
        "training": (split.learning(variant)[:500], split.labels[:500]),
        "held-out": (split.judged(variant)[:500], split.truth[:500]),
    }

    def record(learner: networks.Learner) -> None:
        for side, (inputs, labels) in sides.items():
            chances = softmax(learner.logits(inputs))
            curves.setdefault(f"{side} loss", []).append(scores.log_loss(chances, labels))
            curves.setdefault(f"{side} accuracy", []).append(scores.accuracy(chances, labels))

    return record


def _temperature(logits: Array, truth: Array) -> float:
    """The divisor of the logits with the least held-out log loss, drawn toward 1 on few wells."""
    losses = [scores.log_loss(softmax(logits / each), truth) for each in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)] ** (len(truth) / (len(truth) + 30)))


def scored(splits: list[Split], variant: str, before_each: Callable[[], None] = lambda: None) -> Variant:
    """The held-out wells of all splits are pooled. The curves are the first split's."""
    curves: Curves = {}
    logits = []
    for split in splits:
        before_each()
        watch = _recorder(split, variant, curves) if split is splits[0] else None
        logits.append(fit(split, CNN, variant, watch).logits(split.judged(variant)))
    pooled = scores.agreement([*map(softmax, logits)], splits)
    temperature = _temperature(np.concatenate(logits), np.concatenate([split.truth for split in splits]))
    inputs = splits[0].lesson.inputs[variant]
    return Variant(**structs.asdict(pooled), inputs=inputs, temperature=temperature, curves=curves)


def train(lesson: Lesson, progress: Progress = silent) -> Classifier:
    """The networks that are served learn from all wells."""
    splits, whole = lesson.splits(), Split(lesson, np.zeros(len(lesson.wells), bool))
    done = iter(np.linspace(0, 0.95, len(lesson.inputs) * (len(splits) + 1)))
    variants, files = {}, {expectation.FILE: documents.dumps(whole.regression).encode()}
    for variant in lesson.inputs:

        def report(activity: str = f"Training the {CNN} for {variant}") -> None:
            progress(activity, next(done))

        variants[variant] = scored(splits, variant, report)
        report()
        files[variant] = to_onnx(fit(whole, CNN, variant).network)
    held = [lesson.wells.take(split.held) for split in splits]
    expected = [split.regression.expected(wells) for split, wells in zip(splits, held, strict=True)]
    card = ClassifierCard(
        options=lesson.options,
        inputs=ClassifierCard.CURRENT_INPUTS,
        target=lesson.wells.target,
        wells=len(lesson.wells),
        encoder=whole.encoder.columns,
        ranges=lesson.wells.ranges(lesson.clustering.selection.usable),
        categories=lesson.wells.categories(lesson.clustering.selection.usable),
        variants=variants,
        ranking=scores.ranking(expected, held),
    )
    return Classifier(card, files)
