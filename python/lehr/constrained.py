"""dimod's constrained quadratic models."""

import math
from collections.abc import Hashable
from typing import Any

import dimod
import numpy as np

from ._native import Annealer
from .checks import one_of
from .machine import Machine
from .reads import States

#: A coefficient, and the places of the variables that it multiplies.
Term = tuple[float, list[int]]

MOST_I32 = 2**31 - 1


class ConstrainedModel:
    """A constrained model as `LehrSampler.sample` takes it."""

    #: Each variable has its own.
    vartype = None

    def __init__(self, cqm: dimod.ConstrainedQuadraticModel) -> None:
        if not isinstance(cqm, dimod.ConstrainedQuadraticModel):
            raise TypeError(f"cqm is a dimod.ConstrainedQuadraticModel, not a {type(cqm).__name__}")
        self.cqm: Any = cqm
        self.labels: list[Hashable] = list(cqm.variables)
        self._places = {label: place for place, label in enumerate(self.labels)}

    def plan(self, machine: Machine) -> tuple[Annealer, list[Hashable]]:
        annealer = Annealer.of_constrained(
            [(str(label), self._range(label)) for label in self.labels],
            self._terms(self.cqm.objective),
            [self._row(label, row) for label, row in self.cqm.constraints.items()],
            machine,
        )
        return annealer, self.labels

    def starts(self, given: Any, generator: str, count: int | None, sweeps: int) -> tuple[int, States]:
        """The number of reads, and the starts of those whose start the annealer does not draw itself."""
        generator = one_of("initial_states_generator", generator, ("none", "tile", "random"))
        starts = np.empty((0, len(self.labels)), dtype=np.int32)
        if given is not None:
            values, labels = dimod.as_samples(given)
            columns = {label: column for column, label in enumerate(labels)}
            if columns.keys() != self._places.keys():
                raise ValueError("initial_states and the model have different variables")
            starts = values[:, [columns[label] for label in self.labels]]
            if np.any(starts % 1) or np.any(np.abs(starts) > MOST_I32):
                raise ValueError("initial_states holds whole numbers within the bounds of their variables")
        count = count or max(len(starts), 1)
        if generator == "tile" and len(starts):
            starts = starts[np.arange(count) % len(starts)]
        if len(starts) < count and (generator != "random" or sweeps == 0):
            raise ValueError(f"{count} reads need as many initial_states, not {len(starts)}")
        return count, starts[:count].astype(np.int32)

    def sampleset(self, states: States, annealer: Annealer) -> Any:
        """The rows are judged as the search judged them, and not by dimod's wider tolerance."""
        sampleset = dimod.SampleSet.from_samples_cqm((states, self.labels), self.cqm)
        satisfied = np.frombuffer(annealer.satisfied(states.tolist()), dtype=np.bool_)
        satisfied = satisfied.reshape(len(states), len(self.cqm.constraints))
        sampleset.record.is_satisfied[:] = satisfied
        sampleset.record.is_feasible[:] = satisfied.all(axis=1)
        return sampleset

    def _range(self, label: Hashable) -> tuple[int, int] | None:
        """None for a spin."""
        vartype, least, most = (
            self.cqm.vartype(label),
            self.cqm.lower_bound(label),
            self.cqm.upper_bound(label),
        )
        if vartype is dimod.SPIN:
            return None
        if vartype is dimod.REAL:
            raise ValueError(f"variable {label!r} is real; lehr takes binary, spin and bounded integer ones")
        if max(-least, most) > MOST_I32:
            raise ValueError(f"variable {label!r} needs a lower and an upper bound, within {MOST_I32} of 0")
        return math.ceil(least), math.floor(most)

    def _terms(self, model: Any) -> list[Term]:
        places = self._places
        return [
            (model.offset, []),
            *((bias, [places[v]]) for v, bias in model.iter_linear()),
            *((bias, [places[u], places[v]]) for u, v, bias in model.iter_quadratic()),
        ]

    def _row(self, label: Hashable, row: Any) -> tuple[str, list[Term], float, float]:
        if row.lhs.is_soft():
            raise ValueError(f"constraint {label!r} is soft; put its cost in the objective")
        least = -math.inf if row.sense is dimod.sym.Sense.Le else row.rhs
        most = math.inf if row.sense is dimod.sym.Sense.Ge else row.rhs
        return str(label), self._terms(row.lhs), least, most
