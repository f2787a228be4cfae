import subprocess

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def ratings():
    """Stars that follow three tastes, for more users than are answered without a job."""
    random = np.random.default_rng(7)
    tastes = random.normal(size=(600, 3)) @ random.normal(size=(3, 80))
    user, item = random.permutation(np.argwhere(random.random(tastes.shape) < 0.3)).T
    stars = np.clip(np.round(3 + 0.7 * tastes[user, item] + random.normal(0, 0.3, len(user))), 1, 5)
    return pd.DataFrame({"user": user, "item": item, "rating": stars})


@pytest.fixture(scope="session")
def command(build):
    """Runs the command, and gives its table."""

    def run(*words):
        with subprocess.Popen([build / "bin" / "hibana", *map(str, words)], stdout=-1) as process:
            table = pd.read_csv(process.stdout)
        assert process.returncode == 0
        return table

    return run


@pytest.fixture(scope="session")
def trained(ratings, command, tmp_path_factory):
    """A folder with `ratings.csv`, and the `model` that the command fits to it."""
    folder = tmp_path_factory.mktemp("trained")
    ratings.to_csv(folder / "ratings.csv", index=False)
    command("train", folder / "ratings.csv", "--model", folder / "model", "--rank", 6)
    return folder


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary models."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
