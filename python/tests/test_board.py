"""`engine="board"`, against `lehr emulate`."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dimod
import pytest
from dwave.samplers import SimulatedAnnealingSampler
from lehr import HardwareError, LehrSampler

GLASS = dimod.generators.ran_r(3, 8, seed=1)
SHORT = {"num_reads": 3, "num_sweeps": 6, "seed": 1}


@contextlib.contextmanager
def emulated(folder, *design):
    subprocess.check_call(["lehr", "verilog", *design, "--board", "icebreaker", "--out", folder], timeout=600)
    with subprocess.Popen(["lehr", "emulate", folder], stdout=subprocess.PIPE, text=True) as emulator:
        try:
            yield emulator.stdout.readline().strip()
        finally:
            emulator.kill()


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with emulated(tmp_path_factory.mktemp("board"), "--core", "programmable") as port:
        yield port


@pytest.fixture
def board(port):
    with LehrSampler(engine="board", port=port) as sampler:
        yield sampler


def software():
    """It gives the bits of the board's core."""
    return LehrSampler(core="programmable")


def states(sampler, bqm=GLASS, **parameters):
    return sampler.sample(bqm, **SHORT | parameters).record.sample.tolist()


def test_boards_share_a_search_that_outlasts_a_missing_one(tmp_path):
    with (
        emulated(tmp_path / "one", "--core", "array") as one,
        emulated(tmp_path / "other", "--core", "array") as other,
        LehrSampler(engine="board", port=[one, tmp_path / "absent", other]) as sampler,
    ):
        with pytest.warns(UserWarning, match="goes on without one of its boards"):
            found = sampler.sample(GLASS, time_limit=0.5, seed=1)
        assert found.first.energy == dimod.ExactSolver().sample(GLASS).first.energy
        assert handles_on(one)
        assert handles_on(other)
        with pytest.raises(ValueError, match="several boards"):
            sampler.sample(GLASS, port=[one, other], **SHORT)


def handles_on(port):
    """The file descriptors of this process that lead to the port."""
    return [handle.name for handle in Path("/proc/self/fd").iterdir() if os.path.realpath(handle) == port]


def script(sampler):
    """Written for dwave-samplers."""
    qubo = {("x", "x"): -1, ("y", "y"): -1, ("z", "z"): -1, ("x", "y"): 2, ("y", "z"): 2}
    first = sampler.sample_qubo(qubo, num_reads=10, seed=1)
    assert first.aggregate().first.sample == {"x": 1, "y": 0, "z": 1}
    linear = sampler.sample(GLASS, beta_range=[0, 2], beta_schedule_type="linear", num_sweeps=300, seed=2)
    betas = {"beta_schedule_type": "custom", "beta_schedule": [1, 2, 9], "num_sweeps_per_beta": 2}
    warm = sampler.sample(GLASS, initial_states=linear, num_reads=3, seed=3, **betas)
    return [(samples.variables, samples.record.sample.tolist()) for samples in (first, linear, warm)]


def test_a_script_for_dwave_samplers_gives_the_same_on_a_board(board):
    script(SimulatedAnnealingSampler())
    assert script(board) == script(software())


def test_ensembles_and_clamps(board):
    parameters = {"ensemble": 3, "clamp": {2: 1, 5: -1}}
    assert states(board, **parameters) == states(software(), **parameters)


def test_the_port_stays_open_until_it_is_closed(port, tmp_path):
    alias = tmp_path / "board"
    alias.symlink_to(port)
    sampler = LehrSampler()
    expected = states(sampler, engine="board", port=alias)
    # Without its name, the port cannot be opened again.
    alias.unlink()
    assert states(sampler, engine="board", port=alias) == expected
    assert handles_on(port)
    duplicate = pickle.loads(pickle.dumps(sampler))
    sampler.close()
    assert not handles_on(port)
    with duplicate:
        assert states(duplicate, engine="board", port=port) == expected


def test_threads_take_turns(board):
    def draw(sampler):
        with ThreadPoolExecutor(3) as pool:
            return list(pool.map(lambda seed: states(sampler, seed=seed), range(3)))

    assert draw(board) == draw(software())


def test_ctrl_c_leaves_the_board_fit_for_use(board):
    expected = states(board)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        board.sample(GLASS, num_sweeps=10**9)
    assert states(board) == expected


def test_a_model_that_is_too_large_is_refused(board):
    with pytest.raises(HardwareError, match="100000"):
        board.sample_ising(dict.fromkeys(range(100_000), 1), {})
    assert states(board) == states(software())


def test_a_spatial_board_takes_its_own_model_alone_and_may_be_plugged_in_again(tmp_path):
    (tmp_path / "glass.json").write_text(json.dumps(GLASS.to_serializable()))
    alias, design = tmp_path / "board", (tmp_path / "out", tmp_path / "glass.json")
    with LehrSampler(engine="board", port=alias) as board:
        with emulated(*design) as port:
            alias.symlink_to(port)
            with pytest.raises(HardwareError, match="another"):
                states(board, -GLASS)
            assert states(board) == states(LehrSampler())
        with pytest.raises(HardwareError):
            states(board)
        with emulated(*design) as port:
            alias.unlink()
            alias.symlink_to(port)
            assert states(board) == states(LehrSampler())


def test_a_missing_port_is_named(tmp_path):
    with pytest.raises(HardwareError, match="no-such-port"):
        states(LehrSampler(engine="board", port=tmp_path / "no-such-port"))
