"""The dimod sampler."""

import time
import warnings
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, Unpack, cast

import dimod
import numpy as np
from numpy.typing import ArrayLike

from ._native import CORES, ENGINES, Annealer
from .checks import one_of, real, whole
from .constrained import ConstrainedModel
from .machine import Boards, Machine, MachineParameters
from .polynomial import PolynomialModel
from .reads import Reads, States, anneal, anneal_until
from .schedule import TYPES, make_schedule

#: Real-valued models always lose a few tiny couplings, so only more than this share is worth a warning.
NOTABLE_LOSS = 0.01

_RUN_PARAMETERS = (
    "beta_range",
    "beta_schedule",
    "clamp",
    "first_read",
    "initial_states",
    "initial_states_generator",
    "interrupt_function",
    "num_reads",
    "num_sweeps",
    "num_sweeps_per_beta",
    "proposal_acceptance_criteria",
    "randomize_order",
    "seed",
    "target",
    "time_limit",
)


class RoundingWarning(UserWarning):
    """Many quadratic biases are so small, beside the largest, that the annealer does not feel them."""


class LehrSampler(dimod.Sampler, dimod.PolySampler, dimod.Initialized):
    """Anneals binary quadratic models, with the parameters of dwave-samplers' `SimulatedAnnealingSampler`.

    The parameters here are defaults for `sample`, which takes each of them too. For one seed, all engines
    give the same samples.

    Args:
        ensemble: The constituents of each unit, 1 by default; `math.inf` gives Hopfield-Tank units.
        weight_bits: The most bits of a bias, 2 to 32. By default it has as many as the model needs.
        prob_bits: The precision of a probability, 6 to 16; 12 by default.
        noise: "shared" is several times faster than "private", but groups of 256 reads are not independent.
        engine: "software" (the default), "board", or a simulator from `properties["engines"]`.
        core: The circuit that a simulator runs, "spatial", "array" or "programmable". With the last, software
            gives that core's samples too.
        port: The serial device of a board, or a list of those that share a search. They stay open until
            `close`.
        baud: The speed of that port.
        num_threads: The threads of the software engine, all cores by default. They never change a sample.

    Example:
        >>> from lehr import LehrSampler
        >>> triangle = {("a", "b"): 1, ("b", "c"): 1, ("a", "c"): 1}
        >>> float(LehrSampler().sample_ising({}, triangle, num_reads=10).first.energy)
        -1.0
    """

    def __init__(self, **machine: Unpack[MachineParameters]) -> None:
        self._machine = Machine().changed(machine)
        self._boards = Boards()
        self._parameters: dict[str, list[str]] = {
            **{name: [] for name in (*_RUN_PARAMETERS, *MachineParameters.__annotations__)},
            "beta_schedule_type": ["beta_schedule_options"],
            "engine": ["engines"],
            "core": ["cores"],
        }
        self._properties = {"beta_schedule_options": TYPES, "engines": tuple(ENGINES), "cores": tuple(CORES)}

    @property
    def parameters(self) -> dict[str, list[str]]:
        """The keywords of `sample`, each with the properties that bear on it."""
        return self._parameters

    @property
    def properties(self) -> dict[str, tuple[str, ...]]:
        """The names of the schedule types, engines and cores."""
        return self._properties

    def close(self) -> None:
        """Closes the ports of boards, as the end of a `with` block does. A later call opens them again."""
        self._boards.close()

    def sample(
        self,
        bqm: dimod.BinaryQuadraticModel | ConstrainedModel,
        beta_range: ArrayLike | None = None,
        num_reads: int | None = None,
        num_sweeps: int | None = None,
        num_sweeps_per_beta: int = 1,
        beta_schedule_type: str = "geometric",
        seed: int | None = None,
        interrupt_function: Callable[[], object] | None = None,
        beta_schedule: ArrayLike | None = None,
        initial_states: Any = None,
        initial_states_generator: str = "random",
        randomize_order: bool = False,
        proposal_acceptance_criteria: str | None = None,
        *,
        clamp: Mapping[Any, int] | None = None,
        time_limit: float | None = None,
        target: float | None = None,
        first_read: int = 0,
        **machine: Unpack[MachineParameters],
    ) -> dimod.SampleSet:
        """Anneals `bqm` once for each read. Other threads run meanwhile, and Ctrl-C stops it.

        Args:
            bqm: The model, with any hashable labels.
            beta_range: The first and last inverse temperature. Chosen from the model when left out.
            num_reads: By default one for each initial state, or 1.
            num_sweeps: 1000 by default. With 0, the initial states come back.
            num_sweeps_per_beta: The sweeps at each value of the schedule.
            beta_schedule_type: How beta moves through its range: "geometric", "linear" or "custom".
            seed: Read k depends on the seed and k alone. Drawn from `numpy.random` when left out.
            interrupt_function: Called after each read. When it returns true, the reads so far are returned.
            beta_schedule: The betas of a "custom" schedule, from 0 to `math.inf`.
            initial_states: One for each read, in any form that `dimod.as_samples` takes. A hot
                first beta melts them, so give a `beta_range` for a warm start. A search starts warm.
            initial_states_generator: For reads beyond those: "random", "tile", or "none" for an error.
            randomize_order: Shuffles the variables for each sweep, on the software engine alone.
            proposal_acceptance_criteria: "Gibbs" unless a search chooses, or "Metropolis".
            clamp: Variables that keep a value, by label.
            time_limit: Seconds. Without `num_sweeps`, lehr chooses how to spend them, and returns the best
                `num_reads` states that it found. With it, lehr returns the reads that fit the time.
            target: An energy. The call ends at the first read that is at least this good.
            first_read: The number of the first read, so that several calls can share one seed.
            **machine: As in the constructor.

        Returns:
            A row for each read, in order, with energies from `bqm` itself. Its `info` holds `beta_range`,
            `beta_schedule_type`, `timing`, `seed`, `engine` and `quantisation_error`.

        Raises:
            HardwareError: A board or simulator failed, or cannot hold the model.
        """
        began = time.perf_counter_ns()
        chosen = self._machine.changed(cast(MachineParameters, self.remove_unknown_kwargs(**machine)))
        if proposal_acceptance_criteria is not None:
            rule = one_of(
                "proposal_acceptance_criteria", proposal_acceptance_criteria, ("Gibbs", "Metropolis")
            )
            chosen = replace(chosen, metropolis=rule == "Metropolis")
        if interrupt_function is not None and not callable(interrupt_function):
            raise TypeError(f"interrupt_function is a function, not {interrupt_function!r}")
        seed = whole("seed", np.random.randint(2**31) if seed is None else seed, 0, 2**64 - 1)
        annealer, labels = _plan(bqm, chosen)
        schedule = make_schedule(
            beta_schedule_type,
            beta_range,
            beta_schedule,
            num_sweeps,
            num_sweeps_per_beta,
            annealer.default_temp,
        )
        count, starts = self._starts(
            bqm, labels, initial_states, initial_states_generator, num_reads, seed, schedule.sweeps
        )
        clamps = _clamps(clamp or {}, labels, bqm.vartype)

        ends_early = time_limit is not None or target is not None
        if ends_early and interrupt_function is not None:
            raise ValueError("interrupt_function does not go with time_limit or target")
        # With a limit or a target, what was left out is the annealer's to choose.
        leaves_sweeps = ends_early and num_sweeps is None and beta_schedule is None
        leaves_count = ends_early and num_reads is None and schedule.sweeps > 0
        keeps_best = leaves_sweeps and (time_limit is not None or leaves_count)
        # As in dwave-samplers, plain reads of a binary model begin hot even from initial states.
        begins_hot = len(starts) > 0 and not keeps_best and not isinstance(bqm, ConstrainedModel)
        leaves_temp = beta_range is None and not begins_hot

        prepared = time.perf_counter_ns()
        with self._boards.links(chosen) as links:
            reads = Reads(
                seed=seed,
                count=None if leaves_count or keeps_best else count,
                sweeps=None if leaves_sweeps else schedule.sweeps,
                # A board or a core may need another plan, whose own temperatures then serve.
                temp=None if leaves_temp else schedule.temp,
                temperatures=schedule.temperatures,
                shuffled=bool(randomize_order),
                clamps=clamps,
                threads=chosen.num_threads,
                engine=chosen.engine,
                core=chosen.core,
                links=links,
                first=whole("first_read", first_read, 0),
                time_limit=None if time_limit is None else real("time_limit", time_limit),
                target=None if target is None else real("target", target) - float(getattr(bqm, "offset", 0)),
                keep_best=count if keeps_best else None,
            )
            if keeps_best and schedule.temperatures is not None and schedule.beta_range is not None:
                reads = replace(reads, temperatures=None, temp=_temperatures(schedule.beta_range))
            if ends_early and schedule.sweeps:
                states = anneal_until(annealer, reads, starts)
            else:
                states = anneal(annealer, reads, starts, interrupt_function)

        sampled = time.perf_counter_ns()
        sampleset = _sampleset(states, labels, bqm, annealer)
        sampleset.info.update(
            beta_range=schedule.beta_range,
            beta_schedule_type=schedule.type,
            seed=seed,
            engine=chosen.engine,
            quantisation_error=annealer.quantisation_error,
            timing={
                "preprocessing_ns": prepared - began,
                "sampling_ns": sampled - prepared,
                "postprocessing_ns": time.perf_counter_ns() - sampled,
            },
        )
        return sampleset

    def sample_poly(self, polynomial: dimod.BinaryPolynomial, **parameters: Any) -> dimod.SampleSet:
        """Anneals a binary or spin model of any order, with no helper variables in the result.

        It takes every keyword of `sample`. dimod's `sample_hubo` and `sample_hising` lead here.
        """
        return self.sample(PolynomialModel(polynomial), **parameters)

    def sample_cqm(self, cqm: dimod.ConstrainedQuadraticModel, **parameters: Any) -> dimod.SampleSet:
        """Anneals a constrained model whose rows determine any real variables that it has.

        It takes every keyword of `sample`. Each read is the best feasible state that it saw, if it saw one,
        and has `is_feasible` and `is_satisfied`.
        """
        return self.sample(ConstrainedModel(cqm), **parameters)

    def _starts(
        self,
        bqm: dimod.BinaryQuadraticModel | ConstrainedModel,
        labels: list[Hashable],
        given: Any,
        generator: str,
        num_reads: int | None,
        seed: int,
        sweeps: int,
    ) -> tuple[int, States]:
        """The number of reads, and the starts of those whose start the annealer does not draw itself."""
        count = None if num_reads is None else whole("num_reads", num_reads, 1)
        if isinstance(bqm, ConstrainedModel):
            return bqm.starts(given, generator, count, sweeps)
        annealer_draws = generator == "random" and sweeps > 0
        if given is None and annealer_draws:
            return count or 1, np.empty((0, len(labels)), dtype=np.int8)
        if given is not None and not isinstance(given, dimod.SampleSet):
            given = dimod.as_samples(given)
        parsed = self.parse_initial_states(bqm, given, generator, count, seed % 2**32).initial_states
        starts = parsed.record.sample[:, [parsed.variables.index(label) for label in labels]]
        if annealer_draws:
            starts = starts[: len(dimod.as_samples(given)[0])]
        return len(parsed), starts.astype(np.int8)


def default_beta_range(bqm: dimod.BinaryQuadraticModel) -> list[float]:
    """The first and last inverse temperature that `LehrSampler` takes for a model by default."""
    return [1 / temperature for temperature in _plan(bqm, Machine())[0].default_temp]


def _temperatures(beta_range: list[float]) -> list[float]:
    if min(beta_range) == 0:
        raise ValueError("with a time_limit and no num_sweeps, beta_range holds no 0")
    return [1 / beta for beta in beta_range]


def _sampleset(
    states: States,
    labels: list[Hashable],
    bqm: dimod.BinaryQuadraticModel | ConstrainedModel,
    annealer: Annealer,
) -> dimod.SampleSet:
    if isinstance(bqm, ConstrainedModel):
        return cast(dimod.SampleSet, bqm.sampleset(states, annealer))
    return cast(dimod.SampleSet, dimod.SampleSet.from_samples_bqm((states, labels), bqm))


def _plan(
    bqm: dimod.BinaryQuadraticModel | ConstrainedModel, machine: Machine
) -> tuple[Annealer, list[Hashable]]:
    """Labels are sorted where they can be, so that equal models give equal samples."""
    if isinstance(bqm, ConstrainedModel):
        return bqm.plan(machine)
    if not isinstance(bqm, dimod.BinaryQuadraticModel):
        raise TypeError(f"bqm is a dimod.BinaryQuadraticModel, not a {type(bqm).__name__}")
    if isinstance(bqm, PolynomialModel):
        annealer, labels = bqm.plan(machine)
        _warn_of_rounding(annealer, sum(len(term) > 1 for term in bqm.polynomial), "terms")
        return annealer, labels
    linear, (rows, columns, biases), _, labels = bqm.to_numpy_vectors(return_labels=True)
    annealer = Annealer(
        bqm.vartype is dimod.SPIN,
        np.asarray(linear, np.float64),
        (np.asarray(rows, np.uint32), np.asarray(columns, np.uint32), np.asarray(biases, np.float64)),
        machine,
    )
    _warn_of_rounding(annealer, len(biases), "quadratic biases")
    return annealer, list(labels)


def _warn_of_rounding(annealer: Annealer, count: int, things: str) -> None:
    if annealer.lost_couplings > NOTABLE_LOSS * count:
        message = f"{annealer.lost_couplings} of {count} {things} round to 0; energies are still exact"
        warnings.warn(message, RoundingWarning, stacklevel=4)


def _clamps(
    clamp: Mapping[Any, int], labels: list[Hashable], vartype: dimod.Vartype | None
) -> list[tuple[int, int]]:
    clamp = dict(clamp)
    places = {label: place for place, label in enumerate(labels)} if clamp else {}
    for label, value in clamp.items():
        if label not in places:
            raise ValueError(f"clamp names {label!r}, which is not a variable of the model")
        if vartype is None and not (abs(value) < 2**31 and value == int(value)):
            raise ValueError(f"clamp gives {label!r} the value {value!r}, which is not one of its own")
        if vartype is not None and value not in vartype.value:
            raise ValueError(f"clamp gives {label!r} the value {value!r}, not {min(vartype.value)} or 1")
    return [(places[label], int(value)) for label, value in clamp.items()]
