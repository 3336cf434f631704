"""A dimod sampler that anneals in fast software, on simulated circuits and on FPGA boards."""

from ._native import HardwareError, __version__
from .sampler import LehrSampler, RoundingWarning

__all__ = ["HardwareError", "LehrSampler", "RoundingWarning", "__version__"]
