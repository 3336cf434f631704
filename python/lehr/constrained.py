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
#: dimod gives a variable with no bound one that is at least this large.
NO_BOUND = 2**53 - 1


class ConstrainedModel:
    """A constrained model as `LehrSampler.sample` takes it."""

    #: Each variable has its own.
    vartype = None

    def __init__(self, cqm: dimod.ConstrainedQuadraticModel) -> None:
        if not isinstance(cqm, dimod.ConstrainedQuadraticModel):
            raise TypeError(f"cqm is a dimod.ConstrainedQuadraticModel, not a {type(cqm).__name__}")
        self.cqm: Any = cqm
        self._places = {label: place for place, label in enumerate(cqm.variables)}
        self._reals = [label for label in self._places if self.cqm.vartype(label) is dimod.REAL]
        #: The variables that are searched. The real ones follow from them.
        self.labels: list[Hashable] = [it for it in self._places if self.cqm.vartype(it) is not dimod.REAL]

    def plan(self, machine: Machine) -> tuple[Annealer, list[Hashable]]:
        annealer = Annealer.of_constrained(
            [self._variable(label) for label in self._places],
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
            if columns.keys() - self._reals != set(self.labels):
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
        samples = np.hstack([states, annealer.reals(states.tolist())]) if self._reals else states
        sampleset = dimod.SampleSet.from_samples_cqm((samples, self.labels + self._reals), self.cqm)
        satisfied = np.frombuffer(annealer.satisfied(states.tolist()), dtype=np.bool_)
        satisfied = satisfied.reshape(len(states), len(self.cqm.constraints))
        sampleset.record.is_satisfied[:] = satisfied
        sampleset.record.is_feasible[:] = satisfied.all(axis=1)
        return sampleset

    def _variable(self, label: Hashable) -> tuple[str, str, float, float]:
        bounds = self.cqm.lower_bound(label), self.cqm.upper_bound(label)
        least, most = (math.copysign(math.inf, end) if abs(end) >= NO_BOUND else end for end in bounds)
        return str(label), self.cqm.vartype(label).name, least, most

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
