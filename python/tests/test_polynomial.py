"""Models of any order."""

import itertools
import random

import dimod
import pytest
from lehr import LehrSampler


def polynomial(vartype, labels="abcdefg"):
    rng = random.Random(3)
    terms = [term for order in range(6) for term in itertools.combinations(labels, order)]
    chosen = {term: rng.uniform(-2, 2) for term in rng.sample(terms, 14)}
    return dimod.BinaryPolynomial(chosen | {(): 1.5}, vartype)


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
@pytest.mark.parametrize("machine", [{}, {"noise": "shared"}])
def test_the_optimum_comes_with_the_polynomials_own_energies(vartype, machine):
    model = polynomial(vartype)
    samples = LehrSampler(**machine).sample_poly(model, num_reads=200, seed=1)
    assert set(samples.variables) == model.variables
    assert samples.record.energy == pytest.approx(model.energies(samples))
    assert samples.first.energy == pytest.approx(dimod.ExactPolySolver().sample_poly(model).first.energy)


def test_the_order_of_terms_and_the_engine_change_nothing():
    model = polynomial("SPIN", ["a", 1, (2, 3), "d", 5])
    backwards = dimod.BinaryPolynomial(dict(reversed(list(model.items()))), "SPIN")
    parameters = {"num_reads": 3, "num_sweeps": 5, "seed": 2, "beta_range": (0.1, 0.2)}
    expected = LehrSampler().sample_poly(model, **parameters)
    found = LehrSampler(engine="sim").sample_poly(backwards, **parameters)
    assert list(found.samples(sorted_by=None)) == list(expected.samples(sorted_by=None))


def test_hubo_and_clamps():
    terms = {("a", "b", "c"): -3, ("a",): 1}
    assert LehrSampler().sample_hubo(terms, num_reads=20, seed=1).first.energy == -2
    assert LehrSampler().sample_hubo(terms, num_reads=20, seed=1, clamp={"b": 0}).first.energy == 0


def test_other_models_are_refused():
    with pytest.raises(TypeError, match="BinaryPolynomial"):
        LehrSampler().sample_poly({("a", "b", "c"): 1})
