"""A dimod sampler that anneals in fast software, on simulated circuits and on FPGA boards."""

from ._native import HardwareError, __version__
from .chains import Chains
from .sampler import LehrSampler, RoundingWarning, default_beta_range

__all__ = ["Chains", "HardwareError", "LehrSampler", "RoundingWarning", "__version__", "default_beta_range"]
