"""Makes the reads of one call, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ._native import Annealer, BoardLink

#: Bytes, unless the model has integers.
States = NDArray[np.int8 | np.int32]

#: The most values, and the most reads, that the annealer holds at once.
BATCH_VALUES = 2**27
BATCH_READS = 2**20
#: Batches grow up to this size while an interrupt function may end the call.
INTERRUPTIBLE_READS = 64


@dataclass(frozen=True)
class Reads:
    """Reads with consecutive numbers. A read's bits depend on the seed and its number, not on its batch."""

    seed: int
    #: None, here and for `count`, leaves the choice to the annealer.
    sweeps: int | None
    temp: list[float] | None
    temperatures: NDArray[np.float64] | None
    shuffled: bool
    clamps: list[tuple[int, int]]
    threads: int | None
    engine: str
    core: str | None
    links: list[BoardLink]
    count: int | None
    first: int = 0
    #: Read `k` starts from row `k % len(starts)`.
    starts: States | None = None
    time_limit: float | None = None
    #: Without the model's offset.
    target: float | None = None
    #: Only the best so many reads come back, the best first.
    keep_best: int | None = None


def anneal(
    annealer: Annealer, reads: Reads, starts: States, interrupt: Callable[[], object] | None
) -> States:
    """A row for each read. The first reads begin at `starts`, and the others at random."""
    variables = starts.shape[1]
    count = reads.count or 1
    states = np.empty((count, variables), dtype=starts.dtype)
    for batch in _batches(count, len(starts), variables, interruptible=interrupt is not None):
        rows = slice(batch.start, batch.stop)
        if reads.sweeps == 0:
            states[rows] = starts[rows]
            for variable, value in reads.clamps:
                states[rows, variable] = value
        elif variables:
            part = _part(reads, batch, starts)
            states[rows] = np.frombuffer(annealer.anneal(part), dtype=starts.dtype).reshape(-1, variables)
        if interrupt is not None:
            for read in batch:
                if interrupt():
                    return states[: read + 1]
    return states


def anneal_until(annealer: Annealer, reads: Reads, starts: States) -> States:
    """The reads that end before the time limit or the target, and at least one state."""
    variables = starts.shape[1]
    if not variables:
        return np.empty((1, 0), dtype=starts.dtype)
    part = replace(reads, starts=_starts_of(range(len(starts)), starts, reads.first))
    return np.frombuffer(annealer.anneal(part), dtype=starts.dtype).reshape(-1, variables)


def _part(reads: Reads, batch: range, starts: States) -> Reads:
    first = reads.first + batch.start
    return replace(reads, first=first, count=len(batch), starts=_starts_of(batch, starts, first))


def _batches(count: int, warm: int, variables: int, interruptible: bool) -> Iterator[range]:
    """No batch holds both one of the first `warm` reads and a later one."""
    largest = min(INTERRUPTIBLE_READS if interruptible else BATCH_READS, BATCH_VALUES // max(variables, 1))
    first = 0
    size = 1 if interruptible else largest
    while first < count:
        batch = range(first, min(first + size, warm if first < warm else count))
        yield batch
        first = batch.stop
        size = min(2 * size, largest)


def _starts_of(batch: range, starts: States, first_read: int) -> States | None:
    rows = starts[batch.start : batch.stop].astype(np.int32)
    if len(rows) == 0:
        return None
    # Reads that share their start run side by side on every engine.
    return rows[:1] if np.all(rows == rows[0]) else np.roll(rows, first_read, axis=0)
