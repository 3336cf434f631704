"""What lehr adds: kinds of unit, clamps, engines, threads and signals."""

import math
import os
import signal
import threading
import time

import dimod
import numpy as np
import pytest
from lehr import LehrSampler

GLASS = dimod.generators.ran_r(3, 12, seed=1)
SHORT = {"num_reads": 5, "num_sweeps": 4, "seed": 7}


def states(sampler, **parameters):
    return sampler.sample(GLASS, **SHORT | parameters).record.sample.tolist()


@pytest.mark.parametrize(
    "machine", [{"num_threads": 1}, {"engine": "sim"}, {"engine": "sim", "core": "programmable"}], ids=str
)
@pytest.mark.parametrize(
    "parameters",
    [
        {"ensemble": 3, "prob_bits": 8},
        {"beta_range": [0, 0.3], "beta_schedule_type": "linear", "num_sweeps": 300},
        {"initial_states": [dict.fromkeys(range(12), spin) for spin in (1, -1)], "clamp": {3: -1}},
    ],
    ids=["ensemble", "schedule", "starts"],
)
def test_every_engine_gives_the_same_samples(machine, parameters):
    software = LehrSampler(core=machine.get("core"))
    assert states(LehrSampler(**machine), **parameters) == states(software, **parameters)


def test_a_call_overrides_the_constructor():
    assert (
        states(LehrSampler(ensemble=8), ensemble=1)
        == states(LehrSampler())
        != states(LehrSampler(ensemble=8))
    )


def test_a_drawn_seed_is_given_back():
    first = LehrSampler().sample(GLASS, **SHORT | {"seed": None})
    assert states(LehrSampler(), seed=first.info["seed"]) == first.record.sample.tolist()


@pytest.mark.parametrize("num_sweeps", [0, 200])
def test_clamps_hold_and_the_rest_follows(num_sweeps):
    gate = dimod.generators.and_gate("a", ("b", 1), "out")
    sampleset = LehrSampler().sample(gate, clamp={"out": 1}, num_reads=20, num_sweeps=num_sweeps, seed=1)
    assert {state["out"] for state in sampleset.samples()} == {1}
    assert np.all(sampleset.record.sample == 1) == (num_sweeps > 0)


@pytest.mark.parametrize(
    ("parameters", "phrase"),
    [
        ({"clamp": {"z": 1}}, "'z', which is not a variable"),
        ({"clamp": {0: 0}}, "not -1 or 1"),
        ({"ensemble": 0}, "ensemble is 1 to"),
        ({"ensemble": 10**6}, "1 to 65535"),
        ({"weight_bits": 40}, "2 to 32"),
        ({"engine": "fpga"}, "'software', 'sim'"),
        ({"core": "big"}, "'spatial'"),
        ({"port": "board"}, "port needs engine='board'"),
        ({"engine": "sim", "randomize_order": True}, "randomize_order needs engine='software'"),
        ({"beta_range": [1, math.nan]}, "beta_range"),
        ({"num_sweeps": 2**32}, "num_sweeps"),
    ],
    ids=str,
)
def test_a_mistake_is_named(parameters, phrase):
    with pytest.raises(ValueError, match=phrase):
        LehrSampler().sample(GLASS, **parameters)


@pytest.mark.parametrize("engine", ["software", "sim"])
def test_other_threads_run_and_ctrl_c_stops_it(engine):
    """The signal comes from a Python thread, so with the GIL held this would run for hours."""
    sampler = LehrSampler(engine=engine)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sampler.sample(GLASS, num_reads=1000, num_sweeps=2**32 - 1)
    spent = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - spent < 0.02, "something still anneals"
    assert states(sampler) == states(LehrSampler())
