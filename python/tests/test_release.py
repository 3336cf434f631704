"""Known answers of today's arithmetic, so that the samples of a seed never change by accident."""

import math
import zlib

import dimod
import pytest
from lehr import LehrSampler

RING = dimod.BQM(
    {unit: (unit % 3 - 1) / 4 for unit in range(24)},
    {(unit, (unit + reach) % 24): (unit * reach) % 5 - 2.5 for unit in range(24) for reach in (1, 7)},
    0.5,
    "SPIN",
)


@pytest.mark.parametrize(
    ("parameters", "checksum"),
    [
        ({"beta_range": (0.1, 0.6), "num_sweeps_per_beta": 2}, "f0099e3e"),
        ({"beta_range": (0.1, 0.6), "beta_schedule_type": "linear"}, "ec6efec0"),
        ({"beta_schedule_type": "custom", "beta_schedule": [0, 0.1, 0.5, 0.3, 1, math.inf]}, "11371f64"),
    ],
)
def test_a_seed_gives_the_same_samples(parameters, checksum):
    samples = LehrSampler().sample(RING, seed=7, num_reads=4, num_sweeps=6, **parameters)
    states = [[int(state[unit]) for unit in range(24)] for state in samples.samples(sorted_by=None)]
    assert f"{zlib.crc32(str(states).encode()):08x}" == checksum
