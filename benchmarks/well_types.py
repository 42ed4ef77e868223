"""Clustering and classification on three real attribute tables: python benchmarks/well_types.py DATA"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer
import xgboost
from common import database, print_table
from msgspec import structs
from scipy.stats import spearmanr

from wells import sample_wells
from wells.modelling.field.opening import open_field
from wells.modelling.records.cards import ClassifierOptions
from wells.modelling.records.well_types import ClusterSettings
from wells.modelling.types import classifier, clustering, comparison, indicators, scores, training
from wells.modelling.types.encoding import Encoder
from wells.modelling.types.expectation import Regression
from wells.modelling.types.splits import Lesson

TABLES = {"us_shale_gas": "production", "textbook_shale_gas": "EUR", "boem_gas_sands": "gas_first12_mcf"}
PAPER_WELLS = 186


def lesson(wells: indicators.Indicators, preset: str, seed: int, folds: int = 1) -> Lesson:
    found = clustering.cluster_wells(wells, ClusterSettings(preset=preset, seed=seed))
    return Lesson(wells, found, ClassifierOptions(preset, seed, folds=folds))


def tested(wells: indicators.Indicators, preset: str, seed: int) -> dict[str, float]:
    own = lesson(wells, preset, seed)
    score = training.scored(own.splits(), classifier.TESTED)
    return structs.asdict(own.clustering.quality) | {
        "smallest type": np.bincount(own.labels).min() / len(wells),
        "accuracy": score.accuracy,
        "majority": score.majority,
    }


def small(wells: indicators.Indicators, seed: int) -> dict[str, float]:
    """As many wells as the paper has, in five folds."""
    sample = wells.take(np.random.default_rng(seed).permutation(len(wells))[:PAPER_WELLS])
    splits = lesson(sample, "default", seed, folds=5).splits()
    score, tested = training.scored(splits, classifier.TESTED), classifier.TESTED
    teacher = scores.agreement([each.teacher(tested)(each.judged(tested)) for each in splits], splits)
    return {
        "2D-CNN": score.accuracy,
        "spread over folds": np.std(score.by_fold),
        "its teacher": teacher.accuracy,
        "majority": score.majority,
    }


def untested(wells: indicators.Indicators, seed: int) -> dict[str, float]:
    """A fifth of the wells is hidden from selection, clustering and training."""
    hidden = np.random.default_rng(seed).permutation(len(wells)) % 5 == 0
    known, new = wells.take(~hidden), wells.take(hidden)
    own = lesson(known, "default", seed)
    model, actual = training.train(own), new.log_productivity
    blind = indicators.Indicators(new.wells, new.columns, new.target, np.full(len(new), np.nan))
    expected = Regression.read(model.files).expected(blind)
    ranking = scores.ranking([expected], [new])
    encoder = Encoder.fit(known, own.clustering.selection.usable, by_rank=False)
    rival = xgboost.XGBRegressor(
        n_estimators=300, max_depth=4, learning_rate=0.05, subsample=0.8, random_state=seed
    )
    guess = rival.fit(encoder.scaled(known, training=True), known.log_productivity).predict(
        encoder.scaled(new)
    )
    return {
        "explained by types": clustering.explained(
            model.predict(blind, expected.middle)[0].argmax(axis=1), actual
        ),
        "by XGBoost terciles": clustering.explained(guess.argsort().argsort() * 3 // len(guess), actual),
        "rank correlation": ranking.rank_correlation,
        "XGBoost's": spearmanr(guess, actual).statistic,
        "coverage": ranking.coverage,
    }


def main(data: Path, parts: str = "default,small,untested,rivals,paper", seeds: int = 5) -> None:
    tables = {}
    for name, target in TABLES.items():
        with database(data / "attributes" / f"{name}.csv") as db, open_field(db) as field:
            tables[name] = indicators.load(field, target).tested
    with database(sample_wells.FOLDER) as db, open_field(db) as field:
        simulated = [
            ("sample field, simulated", indicators.load(field, None).tested, seed) for seed in range(seeds)
        ]
    runs = [(name, wells, seed) for name, wells in tables.items() for seed in range(seeds)]
    for part in parts.split(","):
        print(part)
        if part == "rivals":
            frame = pd.DataFrame(
                {"table": name, **row}
                for name, wells, seed in runs
                for row in comparison.compare(lesson(wells, "default", seed))
            )
            print_table(
                frame.pivot_table("accuracy", ["wells", "table"], "method", sort=False)
                .join(frame.groupby(["wells", "table"])["majority"].mean())
                .reset_index()
            )
        else:
            measure = {"small": small, "untested": untested}.get(part, partial(tested, preset=part))
            rows = [
                {"table": name, **measure(wells, seed=seed)}
                for name, wells, seed in runs + simulated * (part == "small")
            ]
            print_table(pd.DataFrame(rows).groupby("table", sort=False).mean().reset_index())


if __name__ == "__main__":
    typer.run(main)
