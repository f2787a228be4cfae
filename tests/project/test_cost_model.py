"""The cost model's arithmetic, against counts made in other ways."""

import numpy as np
import pytest
from harness.cost_model import Cluster, Cost, Iteration, Search, copies


def test_copies_are_those_of_a_random_placement():
    random = np.random.default_rng(1)
    rows, links, executors = 20_000, 7, 10
    neighbours = random.integers(executors, size=(rows, links))
    counted = sum(len(set(row) - {number % executors}) for number, row in enumerate(neighbours))
    assert copies({links: rows}, executors) == pytest.approx(counted, rel=0.01)


def test_an_iteration_that_sends_a_gigabit_from_each_executor_takes_a_second():
    rows = 2 * 125e6 / (4 * 64)
    job = Iteration(sides=({1000: rows}, {}), rank=64, work=0)
    cost = job.predict(Cluster(executors=2, cores=2, frame=0, bandwidth=125e6))
    assert cost.seconds == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("rounds", [20, 400])
def test_a_search_is_predicted_as_it_was_measured(planar, rounds):
    measured, cluster = Cost(0.1, rounds, 3e7), Cluster(executors=2, cores=2, frame=7e-5)
    cost = Search(10**7, {3: 10**6}, planar, measured, cluster).predict(cluster)
    assert (cost.seconds, cost.rounds, cost.sent) == pytest.approx((0.1, rounds, 3e7))
