"""The parameters that say which machine anneals, and the boards that a sampler keeps open."""

import math
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict

from ._native import CORES, ENGINES, NOISES, BoardLink, HardwareError
from .checks import one_of, whole


class MachineParameters(TypedDict, total=False):
    """What both the constructor and `sample` take. None stands for a parameter that is left out."""

    ensemble: float | Literal["inf"] | None
    weight_bits: int | None
    prob_bits: int | None
    noise: str | None
    engine: str | None
    core: str | None
    port: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
    baud: int | None
    num_threads: int | None


@dataclass(frozen=True)
class Machine:
    """Those parameters, checked. An `ensemble` of None is an infinite one."""

    ensemble: int | None = 1
    weight_bits: int | None = None
    prob_bits: int | None = None
    noise: str | None = None
    #: From `proposal_acceptance_criteria`, which only `sample` takes.
    metropolis: bool | None = None
    engine: str = "software"
    core: str | None = None
    #: None stands for the only USB serial port.
    port: tuple[str | None, ...] = (None,)
    baud: int | None = None
    num_threads: int | None = None

    def changed(self, parameters: MachineParameters) -> Self:
        given = {name: value for name, value in parameters.items() if value is not None}
        machine = type(self)(**vars(self) | {name: _checked(name, value) for name, value in given.items()})
        if machine.engine != "board" and (unused := given.keys() & {"port", "baud"}):
            raise ValueError(f"{min(unused)} needs engine='board'")
        return machine


def _checked(name: str, value: object) -> Any:
    match name:
        case "ensemble":
            return None if value in (math.inf, "inf") else whole(name, value, 1)
        case "engine":
            return one_of(name, value, ENGINES)
        case "noise":
            return one_of(name, value, NOISES)
        case "core":
            return one_of(name, value, CORES)
        case "port" if isinstance(value, str | os.PathLike):
            return (os.fspath(value),)
        case "port" if isinstance(value, list | tuple) and value:
            return tuple(dict.fromkeys(path for each in value for path in _checked(name, each)))
        case "port":
            raise TypeError(f"port is the path of a serial device, not {value!r}")
        case "weight_bits" | "prob_bits" | "baud" | "num_threads":
            return whole(name, value, 1)
    raise TypeError(f"LehrSampler has no parameter {name!r}")


class Boards:
    """An open link for each port that was used. A copy, as in another process, opens its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._links: dict[str | None, tuple[int | None, BoardLink]] = {}

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()

    @contextmanager
    def links(self, machine: Machine) -> Iterator[list[BoardLink]]:
        """The machine's links, if it has any. After a failure, the next call opens the ports anew."""
        links: list[BoardLink] = []
        failures: list[HardwareError] = []
        for port in machine.port if machine.engine == "board" else ():
            try:
                links.append(self._open(port, machine.baud))
            except HardwareError as failure:
                failures.append(failure)
        if failures and not links:
            raise failures[0]
        for cause in failures:
            warnings.warn(f"the search goes on without one of its boards: {cause}", stacklevel=4)
        try:
            yield links
        except HardwareError:
            for port in machine.port:
                self._close(port)
            raise

    def close(self) -> None:
        for port in list(self._links):
            self._close(port)

    def _open(self, port: str | None, baud: int | None) -> BoardLink:
        with self._lock:
            if port in self._links and self._links[port][0] != baud:
                self._links.pop(port)[1].close()
            if port not in self._links:
                self._links[port] = baud, BoardLink(port, baud)
            return self._links[port][1]

    def _close(self, port: str | None) -> None:
        with self._lock:
            if port in self._links:
                self._links.pop(port)[1].close()
