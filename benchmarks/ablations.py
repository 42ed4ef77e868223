"""What each part of the monthly network is worth, on real fields: python benchmarks/ablations.py DATA

Each variant is pre-trained on the same simulated examples with several seeds. It then looks back, without
`train`, on the monthly cases of docs/accuracy.md.
"""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from common import LOOK_BACKS, database, print_table

from wells.modelling.forecasting.training import pretraining
from wells.modelling.forecasting.training.dataset import TrainingDataset
from wells.modelling.records.settings import Settings
from wells.modelling.reports import look_back
from wells.store.cadences import MONTHLY

_NO_PEERS = "no peers"
_VARIANTS = {
    "all parts": {},
    "no attention": {"attention": False},
    "no cross-stitch": {"cross_stitch": False},
    "no recurrent encoder": {"recurrent": False},
    _NO_PEERS: {},
}


def remove_peers(dataset: TrainingDataset) -> TrainingDataset:
    """Shuffle the peer features between examples, so that they carry no information."""
    order = np.random.default_rng(0).permutation(dataset.example_count)
    current, previous = (inputs._replace(peers=inputs.peers[order]) for inputs in dataset[:2])
    return TrainingDataset(current, previous, dataset.targets)


def main(data: Path, steps: int = 1500, seeds: int = 3) -> None:
    usual = Settings.of(MONTHLY, changes={"pretrain_steps": steps})
    dataset, rows = pretraining.simulate_dataset(usual, 50 * steps), []
    with ExitStack() as stack:
        monthly = [case for case in LOOK_BACKS.values() if "monthly" in case.file]
        cases = [(stack.enter_context(database(case.table(data))), case) for case in monthly]
        for seed in range(seeds):
            for name, changes in _VARIANTS.items():
                examples = remove_peers(dataset) if name == _NO_PEERS else dataset
                model = pretraining.fit_network(examples, replace(usual, seed=seed, **changes))
                results = [
                    look_back.compare(db, case.cut, case.months, {MONTHLY: model}) for db, case in cases
                ]
                scores = pd.DataFrame(
                    [
                        (score.phase, score.error)
                        for result in results
                        for score in result.scores
                        if score.method == "model"
                    ],
                    columns=["phase", "error"],
                )
                rows.append(
                    {"network": name, **np.exp(np.log(scores["error"]).groupby(scores["phase"]).mean())}
                )
                print(seed, rows[-1], flush=True)
    by_network = pd.DataFrame(rows).groupby("network", sort=False)
    print_table(by_network.agg(lambda errors: f"{errors.mean():.1f} ± {errors.std():.1f}").reset_index())


if __name__ == "__main__":
    typer.run(main)
