"""Each test runs on dwave-samplers' annealer too, which shows that a parameter means the same in both."""

import functools
import inspect
import itertools

import dimod
import numpy as np
import pytest
from dwave.samplers import SimulatedAnnealingSampler
from lehr import LehrSampler

GLASS = dimod.generators.ran_r(1, 30, seed=1)
#: At a high beta, both of its ground states stay as they are.
MAGNET = dimod.BQM.from_ising({}, dict.fromkeys(itertools.combinations("dcba", 2), -1))
UP, DOWN = dict.fromkeys("abcd", 1), dict.fromkeys("abcd", -1)
FROZEN = {"beta_range": [50, 50], "num_sweeps": 5}


@pytest.fixture(params=[LehrSampler, SimulatedAnnealingSampler])
def sample(request):
    return functools.partial(request.param().sample, proposal_acceptance_criteria="Gibbs")


def rows(sampleset):
    return [dict(state) for state in sampleset.samples(sorted_by=None)]


def test_parameters_have_the_same_names_and_places():
    theirs = list(inspect.signature(SimulatedAnnealingSampler.sample).parameters)[:-1]
    assert list(inspect.signature(LehrSampler.sample).parameters)[: len(theirs)] == theirs
    assert LehrSampler().parameters.items() >= SimulatedAnnealingSampler().parameters.items()
    assert LehrSampler().properties.items() >= SimulatedAnnealingSampler().properties.items()


def test_info(sample):
    info = sample(GLASS).info
    assert 0 < info["beta_range"][0] < info["beta_range"][1]
    assert info["beta_schedule_type"] == "geometric"
    assert set(info["timing"]) == {"preprocessing_ns", "sampling_ns", "postprocessing_ns"}
    assert sample(GLASS, initial_states=sample(GLASS)).info["beta_range"] == info["beta_range"]
    assert sample(GLASS, beta_range=[0.5, 2]).info["beta_range"] == [0.5, 2]


def test_a_seed_fixes_the_samples(sample):
    draw = functools.partial(sample, GLASS, num_reads=5, num_sweeps=3)
    assert rows(draw(seed=1)) == rows(draw(seed=np.int64(1))) != rows(draw(seed=2))
    assert rows(draw()) != rows(draw())
    np.random.seed(1)
    first = rows(draw())
    np.random.seed(1)
    assert rows(draw()) == first


def test_the_order_in_which_a_model_was_built_does_not_matter():
    sample = LehrSampler().sample
    backwards = dimod.BQM("SPIN")
    backwards.add_quadratic_from((u, v, bias) for (u, v), bias in reversed(list(GLASS.quadratic.items())))
    assert rows(sample(backwards, seed=1, num_sweeps=3)) == rows(sample(GLASS, seed=1, num_sweeps=3))


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
@pytest.mark.parametrize("randomize_order", [False, True])
def test_beta_is_that_of_boltzmanns_distribution(sample, vartype, randomize_order):
    bqm, beta, reads = dimod.BQM({0: 1, 1: -2}, {(0, 1): 1.5, (1, 2): -1, (0, 2): 2}, 0, vartype), 0.4, 20_000
    parameters = {"beta_range": [beta, beta], "num_sweeps": 25, "randomize_order": randomize_order}
    drawn = sample(bqm, num_reads=reads, seed=1, **parameters).record.energy
    energies, states = np.unique(dimod.ExactSolver().sample(bqm).record.energy, return_counts=True)
    weights = states * np.exp(-beta * energies)
    expected = reads * weights / weights.sum()
    counts = np.isclose(drawn[:, None], energies).sum(axis=0)
    assert np.all(np.abs(counts - expected) < 4.5 * np.sqrt(expected))


@pytest.mark.parametrize(
    ("parameters", "betas"),
    [
        ({"beta_range": (0.1, 3), "num_sweeps": 20}, np.geomspace(0.1, 3, 20)),
        ({"beta_range": (3, 0.1), "num_sweeps": 20}, np.geomspace(3, 0.1, 20)),
        ({"beta_range": (0, 1), "num_sweeps": 9, "beta_schedule_type": "linear"}, np.linspace(0, 1, 9)),
        (
            {"beta_range": (0.1, 0.4), "num_sweeps": 6, "num_sweeps_per_beta": 2},
            np.repeat([0.1, 0.2, 0.4], 2),
        ),
        ({"beta_range": (0.1, 3), "num_sweeps": 1}, [3]),
        (
            {"beta_schedule_type": "custom", "beta_schedule": [1, 0.2], "num_sweeps_per_beta": 2},
            [1, 1, 0.2, 0.2],
        ),
    ],
)
def test_a_schedule_has_these_betas(sample, parameters, betas):
    listed = sample(GLASS, num_reads=8, seed=1, beta_schedule_type="custom", beta_schedule=betas)
    assert rows(sample(GLASS, num_reads=8, seed=1, **parameters)) == rows(listed)


def test_each_read_starts_from_its_own_state(sample):
    starts = [UP, DOWN, DOWN, UP, DOWN]
    assert rows(sample(MAGNET, initial_states=starts, **FROZEN)) == starts
    assert rows(sample(MAGNET, initial_states=starts, num_reads=2, **FROZEN)) == starts[:2]
    tiled = sample(MAGNET, initial_states=starts, num_reads=12, initial_states_generator="tile", **FROZEN)
    assert rows(tiled) == (starts * 3)[:12]
    batched = sample(MAGNET, initial_states=starts * 3, interrupt_function=lambda: False, **FROZEN)
    assert rows(batched) == starts * 3


def test_further_reads_start_at_random(sample):
    drawn = rows(sample(MAGNET, initial_states=[DOWN, DOWN], num_reads=40, seed=1, **FROZEN))
    assert drawn[:2] == [DOWN, DOWN]
    assert 8 < drawn.count(UP) < 30


def test_starts_come_in_any_form_and_either_vartype(sample):
    bqm = dimod.BQM.from_qubo({("b", "a"): 1, ("c", "a"): 1})
    expected = {"a": 1, "b": 0, "c": 0}
    spins = dimod.SampleSet.from_samples({"a": 1, "b": -1, "c": -1}, "SPIN", 0)
    for start in [expected, ([[0, 1, 0]], ["c", "a", "b"]), {"a": 1, "b": -1, "c": -1}, spins]:
        assert rows(sample(bqm, initial_states=start, num_sweeps=0)) == [expected]


def test_a_cold_warm_start_loses_nothing(sample):
    rough = sample(GLASS, num_reads=10, num_sweeps=2, beta_range=[0.05, 0.1], seed=1)
    polished = sample(GLASS, initial_states=rough, **FROZEN)
    assert np.all(polished.record.energy <= rough.record.energy)
    assert polished.record.energy.mean() < rough.record.energy.mean()


@pytest.mark.parametrize("reads", [1, 2, 11])
def test_an_interrupt_function_ends_the_call_after_its_read(sample, reads):
    calls = itertools.count(1)
    cut_short = sample(
        GLASS, num_reads=1000, num_sweeps=3, seed=1, interrupt_function=lambda: next(calls) == reads
    )
    assert rows(cut_short) == rows(sample(GLASS, num_reads=1000, num_sweeps=3, seed=1))[:reads]


@pytest.mark.parametrize(
    ("error", "parameters"),
    [
        (ValueError, {"num_reads": 0}),
        (TypeError, {"num_reads": 1.5}),
        (ValueError, {"num_sweeps": -1}),
        (ValueError, {"num_sweeps": 10, "num_sweeps_per_beta": 3}),
        (ValueError, {"num_sweeps_per_beta": 0}),
        (ValueError, {"seed": -1}),
        (ValueError, {"seed": 2**64}),
        (TypeError, {"seed": "1"}),
        (TypeError, {"beta_range": 1}),
        (ValueError, {"beta_range": [1, 2, 3]}),
        (ValueError, {"beta_range": [-1, 2]}),
        (ValueError, {"beta_range": [0, 2]}),
        (ValueError, {"beta_schedule_type": "cubic"}),
        (ValueError, {"beta_schedule_type": "custom"}),
        (ValueError, {"beta_schedule": [1, 2]}),
        (ValueError, {"beta_schedule_type": "custom", "beta_schedule": [1, -2]}),
        (ValueError, {"beta_schedule_type": "custom", "beta_schedule": ["a"]}),
        (ValueError, {"beta_schedule_type": "custom", "beta_schedule": [1, 2], "num_sweeps": 3}),
        (ValueError, {"beta_schedule_type": "custom", "beta_schedule": [1, 2], "beta_range": [1, 3]}),
        (ValueError, {"initial_states": {"a": 1}}),
        (ValueError, {"initial_states": UP | {"a": 2}}),
        (ValueError, {"initial_states": UP, "num_reads": 2, "initial_states_generator": "none"}),
        (ValueError, {"initial_states_generator": "tile"}),
        (ValueError, {"initial_states_generator": "other"}),
        (ValueError, {"proposal_acceptance_criteria": "other"}),
        (TypeError, {"interrupt_function": 1}),
    ],
    ids=str,
)
def test_the_same_mistakes_are_refused(sample, error, parameters):
    with pytest.raises(error):
        sample(MAGNET, **parameters)


def test_metropolis_flips_against_a_field_as_often_as_it_should():
    field = dimod.BinaryQuadraticModel.from_ising({"a": -0.5}, {})
    one_sweep = {"beta_schedule_type": "custom", "beta_schedule": [1.0], "num_reads": 20_000, "seed": 1}
    one_sweep |= {"initial_states": {"a": 1}, "initial_states_generator": "tile"}
    for criteria, chance in (("Metropolis", np.exp(-1)), ("Gibbs", 1 / (1 + np.exp(1)))):
        reads = LehrSampler().sample(field, proposal_acceptance_criteria=criteria, **one_sweep)
        assert np.mean(reads.record.sample == -1) == pytest.approx(chance, abs=0.015)
