from os import PathLike
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .machine import Machine
from .reads import Reads
from .sklearn import Training

__all__ = [
    "CORES",
    "ENGINES",
    "NOISES",
    "Annealer",
    "BoardLink",
    "Chains",
    "Classifier",
    "HardwareError",
    "__version__",
]

__version__: str
ENGINES: list[str]
CORES: list[str]
NOISES: list[str]

class HardwareError(RuntimeError): ...

@final
class Chains:
    def __new__(
        cls,
        spin: bool,
        variables: int,
        ends: NDArray[np.uint32],
        chains: int,
        prob_bits: int | None,
        seed: int,
    ) -> Self: ...
    def set_weights(self, linear: NDArray[np.float64], quadratic: NDArray[np.float64]) -> None: ...
    @property
    def quantisation_error(self) -> float: ...
    def read_states(self, into: NDArray[np.int8]) -> None: ...
    def set_states(self, states: NDArray[np.int8]) -> None: ...
    def set_clamped(self, variables: list[int]) -> None: ...
    def sweep(self, sweeps: int, temp: float, threads: int | None) -> None: ...

@final
class Classifier:
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @staticmethod
    def train(
        array: NDArray[np.float64],
        targets: list[int],
        classes: list[str],
        names: list[str] | None,
        training: Training,
    ) -> Classifier: ...
    def to_json(self) -> str: ...
    def sums(self, array: NDArray[np.float64]) -> list[list[int]]: ...
    def save(self, path: str | PathLike[str]) -> None: ...
    def export(self, dir: str | PathLike[str], array: NDArray[np.float64]) -> None: ...

@final
class BoardLink:
    def __new__(cls, port: str | PathLike[str] | None, baud: int | None) -> Self: ...
    def close(self) -> None: ...

@final
class Annealer:
    def __new__(
        cls,
        spin: bool,
        linear: NDArray[np.float64],
        quadratic: tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]],
        machine: Machine,
    ) -> Self: ...
    @staticmethod
    def of_polynomial(
        spin: bool,
        variables: int,
        terms: list[tuple[list[int], float]],
        machine: Machine,
    ) -> Annealer: ...
    @property
    def default_temp(self) -> list[float]: ...
    @staticmethod
    def of_constrained(
        variables: list[tuple[str, str, float, float]],
        objective: list[tuple[float, list[int]]],
        rows: list[tuple[str, list[tuple[float, list[int]]], float, float]],
        machine: Machine,
    ) -> Annealer: ...
    @property
    def quantisation_error(self) -> float: ...
    @property
    def lost_couplings(self) -> int: ...
    def satisfied(self, states: list[list[int]]) -> bytes: ...
    def reals(self, states: list[list[int]]) -> list[list[float]]: ...
    def anneal(self, reads: Reads) -> bytes: ...
