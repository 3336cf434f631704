"""Python and the command answer one request alike, under each kind of budget.

tests/problems/budgets.rs holds Rust to the command in the same way.
"""

import json
import math
import subprocess

import dimod
import pytest
from lehr import LehrSampler

#: So large that two different runs seldom end in the same state.
GLASS = dimod.generators.ran_r(1, 80, seed=1)


@pytest.fixture
def solve(tmp_path):
    (tmp_path / "glass.json").write_text(json.dumps(GLASS.to_serializable()))

    def run(flags):
        command = f"lehr solve glass.json --seed 7 --json {flags}"
        return json.loads(subprocess.check_output(command.split(), cwd=tmp_path, timeout=300))

    return run


def states(**parameters):
    return LehrSampler().sample(GLASS, seed=7, **parameters).record.sample.tolist()


@pytest.mark.parametrize("ensemble", [1, 4, math.inf])
def test_sized_runs_agree(solve, ensemble):
    runs = solve(f"--runs 5 --sweeps 4 --ensemble {ensemble} --all")["runs"]
    assert states(num_reads=5, num_sweeps=4, ensemble=ensemble) == [run["assignment"] for run in runs]


def test_searches_with_fixed_work_agree(solve):
    target = solve("--runs 20 --sweeps 30")["objective"]
    assert states(target=target) == [solve(f"--target {target}")["assignment"]]


def test_searches_from_a_start_agree(solve, tmp_path):
    start = solve("--sweeps 1")
    (tmp_path / "start.json").write_text(json.dumps(start))
    target = start["objective"] - 1
    found = states(target=target, initial_states=dict(enumerate(start["assignment"])))
    assert found == [solve(f"--target {target} --start start.json")["assignment"]]


def test_searches_with_a_time_limit_agree(solve):
    """The clock steers a search from its second attempt on, so the first attempt has to reach the target."""
    printed = solve("--time-limit 60 --threads 1 --target 0")
    assert states(time_limit=60, num_threads=1, target=0) == [printed["assignment"]]
