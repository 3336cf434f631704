"""Binary and spin models of any order."""

from collections.abc import Hashable
from typing import Any

import dimod

from ._native import Annealer
from .machine import Machine


class PolynomialModel(dimod.BinaryQuadraticModel):
    """A polynomial as `LehrSampler.sample` takes it: a model of its variables, with the terms beside it."""

    def __init__(self, polynomial: dimod.BinaryPolynomial) -> None:
        if not isinstance(polynomial, dimod.BinaryPolynomial):
            raise TypeError(f"polynomial is a dimod.BinaryPolynomial, not a {type(polynomial).__name__}")
        super().__init__(polynomial.vartype)
        self.polynomial = polynomial
        self.add_linear_from((label, 0) for label in _in_order(polynomial.variables))

    def plan(self, machine: Machine) -> tuple[Annealer, list[Hashable]]:
        """Terms are sorted too, so that equal polynomials give equal samples."""
        labels = list(self.variables)
        place = {label: place for place, label in enumerate(labels)}
        terms = [
            (sorted(place[each] for each in term), float(bias)) for term, bias in self.polynomial.items()
        ]
        annealer = Annealer.of_polynomial(
            self.vartype is dimod.SPIN,
            len(labels),
            sorted(terms),
            machine,
        )
        return annealer, labels

    def energies(self, samples_like: Any, dtype: Any = None) -> Any:
        return self.polynomial.energies(samples_like, dtype=dtype or float)


def _in_order(labels: set[Any]) -> list[Hashable]:
    """The order of a set of strings changes from one process to the next."""
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=repr)
