"""Persistent chains against enumeration, and the example that trains a Boltzmann machine with them."""

import itertools
import runpy
from pathlib import Path

import dimod
import numpy as np
import pytest
from lehr import Chains
from sklearn.datasets import load_digits
from sklearn.neural_network import BernoulliRBM

EDGES = [(0, 1), (2, 1), (2, 3), (3, 0), (0, 2)]


def distance(states, vartype, linear, quadratic, temp, allowed=lambda state: True):
    """The total variation between the states and the Boltzmann distribution of dimod's energies."""
    bqm = dimod.BQM(dict(enumerate(linear)), dict(zip(EDGES, quadratic, strict=True)), 0, vartype)
    every = np.array(list(filter(allowed, itertools.product(sorted(bqm.vartype.value), repeat=4))))
    chances = np.exp(-bqm.energies((every, range(4))) / temp)
    shares = (states[:, None] == every).all(2).mean(0)
    return np.abs(shares - chances / chances.sum()).sum() / 2


@pytest.mark.parametrize("vartype", ["BINARY", dimod.SPIN])
@pytest.mark.parametrize("calls", [1, 100])
def test_states_follow_the_weights_as_they_change(vartype, calls):
    rng, chains = np.random.default_rng(1), Chains(4, EDGES, 10_000, vartype=vartype, seed=1)
    for quadratic in [rng.normal(size=5), [1, 0, -1, 0, 1], np.zeros(5)]:
        linear = rng.normal(size=4)
        chains.set_weights(linear, quadratic)
        for _ in range(calls):
            states = chains.sweep(100 // calls, temp=1.5)
        assert distance(states, vartype, linear, quadratic, 1.5) < 0.03
        assert distance(states, vartype, linear, quadratic, 0.75) > 0.06
        assert chains.energies()[7] == pytest.approx(
            states[7] @ linear
            + sum(w * states[7, i] * states[7, j] for (i, j), w in zip(EDGES, quadratic, strict=True))
        )


def test_each_chain_keeps_its_own_clamped_values_until_they_are_freed():
    linear, quadratic = [0.3, -0.2, 0.1, 0.5], [1, -2, 0.5, 1.5, -1]
    chains, values = Chains(4, EDGES, 20_000, seed=2), np.arange(20_000)[:, None] % 2
    chains.set_weights(linear, quadratic)
    chains.clamp([2], values)
    states = chains.sweep(20)
    assert (states[:, [2]] == values).all()
    assert distance(states[1::2], "BINARY", linear, quadratic, 1, lambda state: state[2] == 1) < 0.03
    chains.clamp(np.array([True, False, False, False]))
    assert (chains.sweep(20)[:, 0] == states[:, 0]).all()
    assert (chains.states[:, [2]] != values).any()
    chains.unclamp()
    assert distance(chains.sweep(20), "BINARY", linear, quadratic, 1) < 0.03


def test_states_persist():
    chains = Chains(4, EDGES, 40, vartype="spin", seed=3)
    chains.set_weights(quadratic=-1)
    chains.states = signs = np.where(np.arange(40) % 3, 1, -1)[:, None]
    assert (chains.sweep(5, temp=0) == signs).all()
    with pytest.raises(ValueError, match="read-only"):
        chains.states[0, 0] = 1


def test_a_seed_decides_the_states_and_threads_do_not():
    def states(seed, threads):
        chains = Chains(4, EDGES, 1000, seed=seed, num_threads=threads)
        chains.set_weights(0.1, [1, -2, 0.5, 1.5, -1])
        return chains.sweep(1000)

    assert (states(1, 1) == states(1, 3)).all()
    assert (states(1, 1) != states(2, 1)).any()


@pytest.mark.parametrize("field", [1e5, 1e15])
def test_a_huge_field_leaves_a_coupling_its_effect(field):
    chains = Chains(3, [(0, 1)], 20_000, vartype="SPIN", seed=1)
    chains.set_weights([0, 0, field], -1)
    states = chains.sweep(20)
    assert (states[:, 0] * states[:, 1]).mean() == pytest.approx(np.tanh(1), abs=0.02)
    assert (states[:, 2] == -1).all()


def test_a_graph_may_have_no_edges():
    chains = Chains(2, [], 3)
    chains.set_weights([1, -1])
    assert chains.sweep(temp=0).tolist() == [[0, 1]] * 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda chains: Chains(3, [(0, 3)]), "0 to 2, not 3"),
        (lambda chains: Chains(3, [(1, 1)]), "not a pair"),
        (lambda chains: Chains(3, [(0, 1, 2)]), "two variables"),
        (lambda chains: Chains(3, [(0.5, 1)]), "numbers of variables"),
        (lambda chains: chains.set_weights([1, 2]), r"shape \(4,\)"),
        (lambda chains: chains.set_weights(5, np.nan), "finite"),
        (lambda chains: chains.clamp([-1], 0), "not -1"),
        (lambda chains: chains.clamp([1, 1], 0), "twice"),
        (lambda chains: chains.clamp([1], 0.5), "0 or 1, not 0.5"),
        (lambda chains: chains.sweep(temp=-1), "0 or more"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(call, cause):
    chains = Chains(4, EDGES, seed=1)
    with pytest.raises((ValueError, TypeError), match=cause):
        call(chains)
    assert (chains.sweep() == Chains(4, EDGES, seed=1).sweep()).all()


def test_the_example_learns_the_digits_as_well_as_scikit_learn():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/rbm.py"))
    digits, score = (load_digits().data >= 8).astype(float), example["pseudo_likelihood"]
    peer = BernoulliRBM(100, random_state=0).fit(digits)
    theirs = score(digits, peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_)
    assert theirs == pytest.approx(peer.score_samples(np.tile(digits, (20, 1))).mean(), rel=0.04)
    assert score(digits, *example["train"](digits)) > theirs
