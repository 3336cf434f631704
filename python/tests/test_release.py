"""What the package did in release 0.1.0, which every later release must do too."""

import inspect
import math
import os
import zlib

import dimod
import lehr
import pytest
from lehr import HardwareError, LehrSampler, RoundingWarning

RING = dimod.BQM(
    {unit: (unit % 3 - 1) / 4 for unit in range(24)},
    {(unit, (unit + reach) % 24): (unit * reach) % 5 - 2.5 for unit in range(24) for reach in (1, 7)},
    0.5,
    "SPIN",
)
POSITIONAL = {
    "bqm": inspect.Parameter.empty,
    "beta_range": None,
    "num_reads": None,
    "num_sweeps": None,
    "num_sweeps_per_beta": 1,
    "beta_schedule_type": "geometric",
    "seed": None,
    "interrupt_function": None,
    "beta_schedule": None,
    "initial_states": None,
    "initial_states_generator": "random",
    "randomize_order": False,
    "proposal_acceptance_criteria": None,
}
STAGES = ("preprocessing", "sampling", "postprocessing")
MACHINE = {"ensemble", "weight_bits", "prob_bits", "engine", "core", "port", "baud", "num_threads"}


def sampler(**machine):
    """Every sampler is made here, under the plan version of the release."""
    return LehrSampler(plan_version=1, **machine)


def test_names():
    assert {"HardwareError", "LehrSampler", "RoundingWarning", "__version__"} <= set(lehr.__all__)
    assert isinstance(lehr.__version__, str)
    assert issubclass(HardwareError, RuntimeError)
    assert issubclass(RoundingWarning, UserWarning)
    assert issubclass(LehrSampler, dimod.Sampler)
    assert issubclass(LehrSampler, dimod.Initialized)


def test_parameters_keep_their_places_and_defaults():
    _, *parameters = inspect.signature(LehrSampler.sample).parameters.values()
    first = [(each.name, each.default) for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert first[: len(POSITIONAL)] == list(POSITIONAL.items())
    assert {*POSITIONAL, *MACHINE, "clamp"} - {"bqm"} <= set(sampler().parameters)


def test_the_constructor_takes_a_machine_and_opens_no_port():
    machine = {"ensemble": "inf", "weight_bits": 8, "prob_bits": 8, "core": "spatial", "num_threads": 1}
    with sampler(engine="board", port=os.devnull, baud=115200, **machine) as unused:
        unused.close()


def test_properties():
    properties = sampler().properties
    assert {"geometric", "linear", "custom"} <= set(properties["beta_schedule_options"])
    assert {"software", "sim", "icarus", "verilator", "gates", "board"} <= set(properties["engines"])
    assert {"spatial", "programmable"} <= set(properties["cores"])


def test_info():
    info = sampler().sample(RING, seed=7).info
    types = {"beta_schedule_type": str, "seed": int, "engine": str, "quantisation_error": float}
    assert {key: type(info[key]) for key in types} == types
    assert info["beta_range"] == pytest.approx([0.32954102, 5.0])
    assert all(type(info["timing"][f"{stage}_ns"]) is int for stage in STAGES)


@pytest.mark.parametrize(
    ("parameters", "checksum"),
    [
        ({}, "7b45536d"),
        ({"engine": "sim"}, "7b45536d"),
        ({"engine": "sim", "core": "programmable"}, "7b45536d"),
        ({"ensemble": 4}, "993abe7f"),
        ({"ensemble": math.inf}, "eae766a9"),
        ({"weight_bits": 4, "prob_bits": 7}, "9668ea36"),
        ({"beta_range": (0.1, 0.6), "num_sweeps_per_beta": 2}, "f0099e3e"),
        ({"beta_range": (0.1, 0.6), "beta_schedule_type": "linear"}, "ec6efec0"),
        ({"beta_schedule_type": "custom", "beta_schedule": [0, 0.1, 0.5, 0.3, 1, math.inf]}, "11371f64"),
        ({"randomize_order": True}, "f44797c5"),
        ({"clamp": {3: 1, 4: -1}}, "3ceca149"),
        ({"initial_states": dict.fromkeys(range(24), 1), "initial_states_generator": "tile"}, "249c73ef"),
    ],
)
def test_a_seed_gives_the_same_samples(parameters, checksum):
    samples = sampler().sample(RING, seed=7, num_reads=4, num_sweeps=6, **parameters)
    states = [[int(state[unit]) for unit in range(24)] for state in samples.samples(sorted_by=None)]
    assert f"{zlib.crc32(str(states).encode()):08x}" == checksum
