"""`LehrSampler` is a dimod sampler."""

import copy
import doctest
import math
import pickle
import unittest

import dimod
import dimod.testing
import lehr
import numpy as np
import pytest
from lehr import LehrSampler, RoundingWarning

LABELS = ["<script>", 3, 0, ("a", (1, 2)), frozenset({1}), 2.5, b"x", -1, math]


@dimod.testing.load_sampler_bqm_tests(LehrSampler)
class TestDimodsOwnModels(unittest.TestCase):
    def test_api(self):
        dimod.testing.assert_sampler_api(LehrSampler())


def test_the_example_in_its_docstring():
    assert tuple(doctest.testmod(lehr.sampler)) == (0, 3)


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, object])
def test_any_labels_and_an_offset(vartype, dtype):
    bqm = dimod.BQM(dimod.generators.gnp_random_bqm(LABELS, 0.7, vartype, random_state=1), dtype=dtype)
    bqm.offset = -1234.5
    sampleset = LehrSampler().sample(bqm, num_reads=20, seed=1)
    assert (set(sampleset.variables), sampleset.vartype, len(sampleset)) == (set(LABELS), bqm.vartype, 20)
    np.testing.assert_array_equal(sampleset.record.energy, bqm.energies(sampleset))
    assert sampleset.first.sample == dimod.ExactSolver().sample(bqm).first.sample


@pytest.mark.parametrize("parameters", [{}, {"num_sweeps": 0}, {"beta_range": [1, 2]}, {"engine": "sim"}])
def test_an_empty_model_gives_its_offset_for_each_read(parameters):
    sampleset = LehrSampler().sample(dimod.BQM({}, {}, 1.5, "SPIN"), num_reads=3, **parameters)
    assert sampleset.record.energy.tolist() == [1.5] * 3


def test_a_model_without_biases_gives_random_states():
    states = LehrSampler().sample_ising(dict.fromkeys(range(50), 0), {}, num_reads=40, seed=1).record.sample
    assert abs(states.mean()) < 0.1


def test_a_view_is_a_model_and_the_model_is_left_alone():
    bqm = dimod.generators.gnp_random_bqm(8, 0.5, "SPIN", random_state=1)
    before = bqm.copy()
    best = LehrSampler().sample(bqm.binary, num_reads=10, seed=1).first.energy
    assert best == pytest.approx(dimod.ExactSolver().sample(bqm).first.energy)
    assert bqm == before


def test_it_works_inside_a_composite():
    composite = dimod.TruncateComposite(LehrSampler(), 2)
    assert len(composite.sample_ising({"a": 1}, {}, num_reads=5)) == 2
    assert "ensemble" in composite.parameters


def test_energies_stay_exact_when_rounding_loses_biases():
    bqm = dimod.BQM.from_ising({}, {(0, 1): 1e6, (1, 2): 1})
    with pytest.warns(RoundingWarning, match="1 of 2"):
        sampleset = LehrSampler(weight_bits=16).sample(bqm, num_reads=10)
    dimod.testing.assert_sampleset_energies(sampleset, bqm)
    assert sampleset.info["quantisation_error"] == pytest.approx(1e-6)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda sampler: pickle.loads(pickle.dumps(sampler))])
def test_a_copy_keeps_its_defaults(duplicate):
    sampleset = duplicate(LehrSampler(engine="sim")).sample_ising({0: 1}, {}, num_sweeps=5)
    assert dimod.SampleSet.from_serializable(sampleset.to_serializable()).info["engine"] == "sim"


def test_an_unknown_parameter_is_named():
    with pytest.warns(dimod.exceptions.SamplerUnknownArgWarning, match="num_sweep"):
        LehrSampler().sample_ising({0: 1}, {}, num_sweep=5)
    with pytest.raises(TypeError, match="engin"):
        LehrSampler(engin="sim")


@pytest.mark.parametrize("bias", [math.nan, math.inf])
def test_a_bias_is_finite(bias):
    with pytest.raises(ValueError, match="finite"):
        LehrSampler().sample_ising({0: bias}, {})
