import io
import os
import shutil
from dataclasses import dataclass

# Each of the two workers has one core, and idle threads of these libraries spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import wells
from wells import cli
from wells.modelling.records import presets
from wells.sample_wells.generator import simulate_field

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=15,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def db(tmp_path, monkeypatch):
    """Every test has its own default database and data folder."""
    monkeypatch.setenv("WELLS_DB", str(tmp_path / "wells.duckdb"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "home" / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "wells.duckdb"


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(build, db)` runs `build` for the first test, and copies its database for the rest."""
    kept = {}

    def built_once(build, db):
        if (key := build.__code__) in kept:
            shutil.copy(kept[key], db)
        else:
            build()
            kept[key] = shutil.copy(db, tmp_path_factory.mktemp("built"))

    return built_once


@pytest.fixture
def ingest(tmp_path):
    """Writes text to a file and ingests it."""

    def ingest(text, name="data.csv", saved_as="utf-8", **options):
        path = tmp_path / name
        path.write_bytes(text.encode(saved_as))
        return wells.ingest(path, **options)

    return ingest


@pytest.fixture
def stored(tmp_path):
    """The stored data, read back through an export."""

    def stored(db=None, **options):
        wells.export(tmp_path / "out.csv", db=db, **options)
        frame = pd.read_csv(tmp_path / "out.csv", dtype={"well": str})
        return frame.rename(columns=lambda name: name.split(" (")[0])

    return stored


@pytest.fixture
def totals():
    """Each well's stored gas."""
    return lambda db=None: wells.list_wells(db=db).frame.set_index("well")["gas_total"].fillna(0).to_dict()


@pytest.fixture
def workbook():
    """Writes an xlsx file, from each sheet's rows."""

    def workbook(path, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, cells in sheets.items():
            sheet = book.create_sheet(name)
            for row in cells:
                sheet.append(row)
        book.save(path)
        return path

    return workbook


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def frame(self):
        assert self.code == 0, self.err
        return pd.read_csv(io.StringIO(self.out), dtype={"well": str})


@pytest.fixture
def run(capsys):
    def run(*arguments):
        capsys.readouterr()
        code = cli.run([str(each) for each in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def simulated():
    """(production, attributes) of 64 wells, 8 of which have not produced yet."""
    return simulate_field(wells=64, seed=3)


@pytest.fixture(scope="session")
def field_file(simulated, tmp_path_factory):
    path = tmp_path_factory.mktemp("field") / "field.duckdb"
    wells.ingest(*simulated, db=path)
    return path


@pytest.fixture
def field(field_file, db):
    return shutil.copy(field_file, db)


@pytest.fixture(scope="session")
def typed_file(field_file, tmp_path_factory):
    path = shutil.copy(field_file, tmp_path_factory.mktemp("typed"))
    wells.classify(folds=1, db=path)
    return path


@pytest.fixture
def typed_field(typed_file, db):
    return shutil.copy(typed_file, db)


@pytest.fixture
def brief_training(monkeypatch):
    """For tests that go through whole jobs, and judge no model."""
    monkeypatch.setitem(presets.DEFAULT.forecaster.settings, "steps", 5)
    for steps in ("_STEPS", "_STEPS_IF_TESTED"):
        monkeypatch.setattr(f"wells.modelling.types.training.{steps}", 5)


@pytest.fixture
def declining():
    """Rates that fall gently from 1,000, with a little noise."""

    def declining(periods, seed=0, fall=0.004):
        return 1000 / (1 + fall * np.arange(periods)) * np.random.default_rng(seed).normal(1, 0.02, periods)

    return declining


@pytest.fixture
def new_database(db):
    """Empties the default database, for tests that try many examples."""
    return lambda: db.unlink(missing_ok=True)


@pytest.fixture
def history():
    """A frame of one well's periods, from arrays."""

    def history(well, gas, start="2020-01-01", freq="D", **others):
        dates = pd.date_range(start, periods=len(gas), freq=freq)
        return pd.DataFrame({"well": well, "date": dates, "gas": gas, **others})

    return history
