"""Persistent Gibbs chains, with NumPy arrays in and out."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .checks import one_of, real, whole


class Chains:
    """Gibbs chains on one graph, whose states last from call to call while the weights and the clamps change.

    The energy is that of a dimod model: `sum linear[i] * v[i] + sum quadratic[k] * v[i] * v[j]`, where
    `edges[k]` is `(i, j)`. Chains begin in random states, with every weight at zero.

    Args:
        num_variables: The variables are numbered from 0.
        edges: A pair of variables for each coupling.
        num_chains: How many independent chains there are. Multiples of 32 make the best use of the time.
        vartype: "BINARY" for values of 0 and 1, or "SPIN" for -1 and 1; or dimod's own `Vartype`.
        seed: The same seed and the same calls give the same states. Drawn from `numpy.random` when left out.
        prob_bits: Rounds probabilities to 6 to 16 bits, as a circuit does. By default they have no such bias.
        num_threads: All cores by default. They never change a state.

    Example:
        >>> chains = Chains(2, [(0, 1)], num_chains=3, vartype="SPIN")
        >>> chains.set_weights(quadratic=[-1.0])
        >>> chains.clamp([0], [[1], [-1], [1]])
        >>> chains.sweep(temp=0.05).tolist()
        [[1, 1], [-1, -1], [1, 1]]
    """

    def __init__(
        self,
        num_variables: int,
        edges: ArrayLike,
        num_chains: int = 32,
        *,
        vartype: object = "BINARY",
        seed: int | None = None,
        prob_bits: int | None = None,
        num_threads: int | None = None,
    ) -> None:
        self._shape = whole("num_chains", num_chains, 1), whole("num_variables", num_variables, 1)
        pairs = self._variables("edges", edges)
        if pairs.size and pairs.shape[1:] != (2,):
            raise ValueError(f"edges has a row of two variables for each edge, not the shape {pairs.shape}")
        self._edges = pairs.reshape(-1, 2)
        self._spin = one_of("vartype", getattr(vartype, "name", vartype), ("BINARY", "SPIN")) == "SPIN"
        self._threads = None if num_threads is None else whole("num_threads", num_threads, 1)
        self._linear = np.zeros(num_variables)
        self._quadratic = np.zeros(len(self._edges))
        self.seed = whole("seed", np.random.randint(2**31) if seed is None else seed, 0, 2**64 - 1)
        self._chains = _native.Chains(
            self._spin,
            num_variables,
            self._edges,
            num_chains,
            None if prob_bits is None else whole("prob_bits", prob_bits, 0),
            self.seed,
        )

    def set_weights(self, linear: ArrayLike | None = None, quadratic: ArrayLike | None = None) -> None:
        """Gives a weight for each variable and for each edge, or one for all. What is left out stays."""
        fields = self._linear if linear is None else _weights("linear", linear, len(self._linear))
        couplings = (
            self._quadratic if quadratic is None else _weights("quadratic", quadratic, len(self._edges))
        )
        self._chains.set_weights(fields, couplings)
        self._linear = fields
        self._quadratic = couplings

    @property
    def quantisation_error(self) -> float:
        """The largest change that rounding made to a weight, as a share of the largest."""
        return self._chains.quantisation_error

    @property
    def states(self) -> NDArray[np.int8]:
        """A row for each chain. It is a read-only copy: assign to `states` to change the chains."""
        states = self._read()
        states.flags.writeable = False
        return states

    @states.setter
    def states(self, states: ArrayLike) -> None:
        self._chains.set_states(self._values("states", states, self._shape))

    def clamp(self, variables: ArrayLike, values: ArrayLike | None = None) -> None:
        """Holds these variables, and frees all others.

        Args:
            variables: Their numbers, or a mask with a boolean for each variable.
            values: One row for all chains, or a row for each. When left out, each chain keeps its own.
        """
        mask = np.asarray(variables)
        is_mask = mask.dtype == bool and mask.shape == self._shape[1:]
        held = self._variables("variables", np.flatnonzero(mask) if is_mask else mask).ravel()
        if len(np.unique(held)) < len(held):
            raise ValueError("variables names a variable twice")
        if values is not None:
            states = self._read()
            states[:, held] = self._values("values", values, (len(states), len(held)))
            self._chains.set_states(states)
        self._chains.set_clamped(held.tolist())

    def unclamp(self) -> None:
        """Frees every variable."""
        self._chains.set_clamped([])

    def sweep(self, num_sweeps: int = 1, temp: float = 1.0) -> NDArray[np.int8]:
        """Updates every free variable so many times, and returns a copy of the states.

        It releases the GIL. After Ctrl-C the chains are as they were.
        """
        self._chains.sweep(whole("num_sweeps", num_sweeps, 0), real("temp", temp), self._threads)
        return self._read()

    def energies(self) -> NDArray[np.float64]:
        """Of each chain's state, from the weights as they were given."""
        states = self._read()
        products = states[:, self._edges[:, 0]] * states[:, self._edges[:, 1]]
        return np.asarray(states @ self._linear + products @ self._quadratic)

    def _read(self) -> NDArray[np.int8]:
        states = np.empty(self._shape, np.int8)
        self._chains.read_states(states)
        return states

    def _variables(self, name: str, numbers: ArrayLike) -> NDArray[np.uint32]:
        array = np.asarray(numbers)
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{name} holds the numbers of variables, not values of type {array.dtype}")
        outside = array[(array < 0) | (array >= self._shape[1])]
        if outside.size:
            raise ValueError(f"{name} holds variables from 0 to {self._shape[1] - 1}, not {outside[0]}")
        return np.array(array, np.uint32, order="C")

    def _values(self, name: str, values: ArrayLike, shape: tuple[int, int]) -> NDArray[np.int8]:
        array = _broadcast(name, values, shape)
        off = -int(self._spin)
        others = array[(array != 1) & (array != off)]
        if others.size:
            raise ValueError(f"{name} are {off} or 1, not {others[0]}")
        return np.array(array, np.int8, order="C")


def _weights(name: str, weights: ArrayLike, count: int) -> NDArray[np.float64]:
    return np.array(_broadcast(name, weights, (count,)), np.float64)


def _broadcast(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    array = np.asarray(values, np.float64)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} needs the shape {shape}, not {array.shape}") from None
