"""Checks of parameters, whose errors name the parameter."""

from collections.abc import Sequence
from numbers import Integral, Real

MOST_U32 = 2**32 - 1


def whole(name: str, value: object, least: int, most: int = MOST_U32) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} is {least} to {most}, not {value}")
    return int(value)


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    """The choice that `value` spells, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise ValueError(f"{name} is one of {', '.join(map(repr, choices))}, not {value!r}")


def real(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} is a number, not {value!r}")
    return float(value)
