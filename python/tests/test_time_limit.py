"""Time limits, targets, shared noise, and reads that are split between calls."""

import subprocess
import sys
from pathlib import Path

import dimod
import numpy as np
import pytest
from lehr import LehrSampler, default_beta_range


@pytest.fixture
def glass():
    model = dimod.generators.ran_r(9, 14, seed=3)
    model.offset = 1000
    return model


def test_a_search_returns_its_best_states_and_ends_at_a_target_that_counts_the_offset(glass):
    lowest = dimod.ExactSolver().sample(glass).first.energy
    found = LehrSampler().sample(glass, time_limit=60, target=lowest)
    assert found.record.energy.tolist() == [lowest]
    several = LehrSampler().sample(glass, time_limit=60, target=lowest, num_reads=5, beta_range=[0.01, 2])
    assert len(several) == 5
    assert several.record.energy[0] == lowest
    assert np.all(np.diff(several.record.energy) >= 0)


def test_with_sweeps_a_limit_returns_the_first_reads(glass):
    reads = LehrSampler().sample(glass, num_sweeps=2, num_reads=1024, seed=1).record
    count = int(reads.energy.argmin()) + 1
    until = LehrSampler().sample(glass, num_sweeps=2, seed=1, target=reads.energy.min()).record
    assert np.array_equal(until.sample, reads.sample[:count])
    timed = LehrSampler().sample(glass, num_sweeps=2, seed=1, time_limit=0.05).record
    assert np.array_equal(timed.sample[:1024], reads.sample[: len(timed)])


def test_a_search_ends_no_higher_than_its_initial_state(glass):
    lowest = dimod.ExactSolver().sample(glass).first
    hot = LehrSampler().sample(glass, time_limit=0, initial_states=lowest.sample, beta_range=[1e-3, 2e-3])
    assert hot.record.energy.tolist() == [lowest.energy]


def test_a_search_takes_constraints():
    x = [dimod.Binary(index) for index in range(6)]
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(7 - sum((index + 1) * each for index, each in enumerate(x)))
    model.add_constraint(sum(x) <= 2)
    best = LehrSampler().sample_cqm(model, time_limit=60, target=-4).first
    assert best.is_feasible
    assert best.energy == -4


@pytest.mark.parametrize("noise", ["private", "shared"])
def test_first_read_splits_the_reads_of_one_seed(glass, noise):
    def reads(**more):
        return LehrSampler(noise=noise).sample(glass, num_sweeps=2, seed=4, **more).record.sample

    whole = reads(num_reads=300)
    assert np.array_equal(reads(num_reads=100, first_read=200), whole[200:])
    assert np.array_equal(
        whole, LehrSampler().sample(glass, num_sweeps=2, seed=4, num_reads=300).record.sample
    ) == (noise == "private")


def test_default_beta_range_is_what_the_sampler_takes(glass):
    assert default_beta_range(glass) == LehrSampler().sample(glass).info["beta_range"]


@pytest.mark.parametrize(
    "bad", [{"time_limit": -1}, {"target": float("nan")}, {"noise": "pink"}, {"first_read": -1}]
)
def test_bad_values_are_named(glass, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        LehrSampler().sample(glass, **bad)


def test_dask_workers_give_the_reads_of_one_machine():
    example = Path(__file__).parents[2] / "examples/dask_reads.py"
    printed = subprocess.check_output([sys.executable, example], text=True, timeout=600)
    assert printed == "100 reads, the same as on one machine: True\n"
