"""From dwave-samplers' schedule parameters to a temperature for each sweep."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import MOST_U32, one_of, whole

TYPES = ("linear", "geometric", "custom")
DEFAULT_SWEEPS = 1000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Schedule:
    type: str
    beta_range: list[float] | None
    sweeps: int
    #: Either the ends of lehr's own cooling, or a temperature for each sweep.
    temp: list[float] | None = None
    temperatures: Floats | None = None


def make_schedule(
    beta_schedule_type: str,
    beta_range: ArrayLike | None,
    beta_schedule: ArrayLike | None,
    num_sweeps: int | None,
    num_sweeps_per_beta: int,
    default_temp: Sequence[float],
) -> Schedule:
    kind = one_of("beta_schedule_type", beta_schedule_type, TYPES)
    repeats = whole("num_sweeps_per_beta", num_sweeps_per_beta, 1)
    sweeps = None if num_sweeps is None else whole("num_sweeps", num_sweeps, 0)
    ends = None if beta_range is None else _betas("beta_range", beta_range).tolist()
    if ends is not None and len(ends) != 2:
        raise ValueError(f"beta_range holds a first and a last beta, not {beta_range!r}")
    if (kind == "custom") != (beta_schedule is not None):
        raise ValueError("beta_schedule and beta_schedule_type='custom' go together")

    if beta_schedule is not None:
        betas = _custom(beta_schedule, ends, sweeps, repeats)
    else:
        sweeps = DEFAULT_SWEEPS if sweeps is None else sweeps
        if sweeps % repeats:
            raise ValueError(f"num_sweeps, {sweeps}, is not a multiple of num_sweeps_per_beta, {repeats}")
        if ends is None:
            ends = [1 / temperature for temperature in default_temp]
            if kind == "geometric" and repeats == 1:
                return Schedule(kind, ends, sweeps, temp=list(default_temp))
        betas = _interpolated(kind, ends, sweeps // repeats)
    with np.errstate(divide="ignore", over="ignore"):
        temperatures = np.repeat(1 / np.abs(betas), repeats)
    return Schedule(kind, ends, len(temperatures), temperatures=temperatures)


def _betas(name: str, values: ArrayLike) -> Floats:
    try:
        betas = np.asarray(values, dtype=np.float64)
    except ValueError as error:
        raise ValueError(f"{name} is a sequence of numbers: {error}") from None
    if betas.ndim != 1:
        raise TypeError(f"{name} is a sequence of numbers, not {values!r}")
    if not np.all(betas >= 0):
        raise ValueError(f"each beta of {name} is 0 or more, not {betas.min()}")
    return betas


def _custom(values: ArrayLike, ends: list[float] | None, sweeps: int | None, repeats: int) -> Floats:
    betas = _betas("beta_schedule", values)
    listed = len(betas) * repeats
    if listed > MOST_U32:
        raise ValueError(f"a read has up to {MOST_U32} sweeps, not {listed}")
    if sweeps not in (None, listed):
        raise ValueError(f"num_sweeps is {sweeps}, but beta_schedule and num_sweeps_per_beta make {listed}")
    if ends not in (None, [*betas[:1], *betas[-1:]]):
        raise ValueError(f"beta_range is {ends}, which are not the ends of beta_schedule")
    return betas


def _interpolated(kind: str, ends: list[float], count: int) -> Floats:
    first, last = ends
    if count == 1:
        return np.array([last])
    if not np.all(np.isfinite(ends)):
        raise ValueError("beta_range is finite; only a custom beta_schedule can hold inf")
    if kind == "linear":
        return np.linspace(first, last, count)
    if min(ends) == 0:
        raise ValueError("a geometric beta_range holds no 0; beta_schedule_type='linear' can")
    # geomspace would not give equal ends exactly equal steps.
    return np.full(count, first) if first == last else np.geomspace(first, last, count)
