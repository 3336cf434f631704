"""Constrained quadratic models, against dimod's exact solver."""

import dimod
import numpy as np
import pytest
from lehr import LehrSampler


def mixed(seed):
    random = np.random.default_rng(seed)
    a, b, c = dimod.Binaries(["a", ("b", 1), 7])
    spin = dimod.Spin("s")
    n, m = (
        dimod.Integer("n", lower_bound=-3, upper_bound=4),
        dimod.Integer("m", lower_bound=300, upper_bound=305),
    )
    terms = [a, b, c, spin, n, m, a * n, spin * n, n * n, b * c, spin * m]
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(dimod.quicksum(float(random.normal()) * term for term in terms) + 2)
    model.add_constraint(a + b + c == 1, label="one")
    model.add_constraint(0.5 * n + m - spin <= 303.5, label="room")
    model.add_constraint(a * n + n + spin >= 0, label=("product", 0))
    return model


def feasible(sampleset):
    return sampleset.filter(lambda row: row.is_feasible)


@pytest.mark.parametrize("seed", range(5))
def test_every_kind_of_variable_reaches_the_optimum(seed):
    model = mixed(seed)
    result = LehrSampler().sample_cqm(model, num_reads=4, seed=1)
    exact = feasible(dimod.ExactCQMSolver().sample_cqm(model)).first
    assert result.record.is_feasible.all()
    assert result.record.is_satisfied.shape == (4, 3)
    assert result.first.energy == pytest.approx(exact.energy)
    assert result.first.sample == exact.sample


def test_a_broken_constraint_is_marked():
    model = mixed(0)
    model.add_constraint([("a", 1)], ">=", 2, label="wish")
    result = LehrSampler().sample_cqm(model, seed=1)
    satisfied = dict(zip(result.info["constraint_labels"], result.first.is_satisfied, strict=True))
    assert not result.first.is_feasible
    assert [label for label, holds in satisfied.items() if not holds] == ["wish"]


def test_clamps_and_starts_hold_integers():
    model, sampler = mixed(1), LehrSampler()
    clamped = sampler.sample_cqm(model, clamp={"m": 301, "s": -1}, seed=1)
    assert clamped.first.is_feasible
    assert [clamped.first.sample[label] for label in "ms"] == [301, -1]
    assert (
        sampler.sample_cqm(model, initial_states=clamped, num_sweeps=0).first.sample == clamped.first.sample
    )
    warm = sampler.sample_cqm(model, initial_states=clamped, num_sweeps=1, seed=1)
    assert warm.first.is_feasible
    assert warm.first.energy <= clamped.first.energy
    with pytest.raises(ValueError, match="300 to 305"):
        sampler.sample_cqm(model, clamp={"m": 3})


def test_rows_bound_integers_and_determine_real_variables():
    span, spare = dimod.Real("span"), dimod.Real("spare", upper_bound=1.5)
    crates, a, b = dimod.Integer("crates"), dimod.Binary("a"), dimod.Binary("b")
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(span - 2 * crates)
    model.add_constraint(4 * a + 7.5 * b + crates - span <= 0)
    model.add_constraint(4 * (1 - a) + 7.5 * (1 - b) - span <= 0)
    model.add_constraint(2 * crates + spare == 7.25)
    sampler = LehrSampler()
    best = sampler.sample_cqm(model, num_reads=8, seed=1).first
    assert (best.is_feasible, best.energy) == (True, 1.5)
    assert best.sample == {"span": 7.5, "spare": 1.25, "crates": 3, "a": 1, "b": 0}
    assert sampler.sample_cqm(model, initial_states=best.sample, num_sweeps=0).first.sample == best.sample
    assert len(sampler.sample_cqm(model, num_reads=10, time_limit=0.2, seed=1)) == 10


def test_what_lehr_cannot_express_is_refused_by_name():
    r, s, i = dimod.Real("r"), dimod.Real("s"), dimod.Integer("i")
    for objective, row, message in (
        (r + s, r + s >= 1, "`r` is continuous.*MIP solver"),
        (-i, i >= 1, "`i` needs"),
    ):
        model = dimod.ConstrainedQuadraticModel()
        model.set_objective(objective)
        model.add_constraint(row)
        with pytest.raises(ValueError, match=message):
            LehrSampler().sample_cqm(model)
    model = mixed(0)
    model.add_constraint([("a", 1)], "==", 1, label="wish", weight=2)
    with pytest.raises(ValueError, match="'wish' is soft"):
        LehrSampler().sample_cqm(model)


@pytest.mark.parametrize(("small", "big"), [(0.5, 1e9), (1e-9, 1.0), (1 / 3, 1e12 / 7)])
def test_a_row_is_judged_by_the_terms_in_its_sum(small, big):
    x, opened = dimod.Binary("x"), dimod.Binary("open")
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(100 * opened - 3 * x)
    model.add_constraint(x + opened <= 2, label="loose")
    model.add_constraint(small * x - big * opened <= 0, label="link")
    assert feasible(LehrSampler().sample_cqm(model, num_reads=8, seed=1)).first.energy == 0
    broken = LehrSampler().sample_cqm(model, num_sweeps=0, initial_states={"x": 1, "open": 0})
    assert broken.info["constraint_labels"] == ["loose", "link"]
    assert broken.first.is_satisfied.tolist() == [True, False]
    assert not broken.first.is_feasible
