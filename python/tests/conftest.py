import signal

import numpy as np
import pytest

# A job that a script starts in the background ignores Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _repeatable():
    """A sampler that is given no seed draws one from NumPy."""
    np.random.seed(1)
