"""Sets examples/rbm.py beside scikit-learn's BernoulliRBM on the digits, in processor time on one thread."""

import runpy
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measure import table
from sklearn.datasets import load_digits
from sklearn.neural_network import BernoulliRBM
from threadpoolctl import threadpool_limits

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples/rbm.py"))
#: The example's settings were chosen with other seeds.
SEEDS = range(100, 103)


def peer(rows: Any, seed: int, **settings: float) -> tuple[Any, Any, Any]:
    machine = BernoulliRBM(random_state=seed, **settings).fit(rows)
    return machine.components_.T, machine.intercept_visible_, machine.intercept_hidden_


TRAINERS: dict[str, Callable[..., Any]] = {
    "the example, 100 hidden units": EXAMPLE["train"],
    "scikit-learn, 100 hidden units": partial(peer, n_components=100),
    "the same for 20 epochs": partial(peer, n_components=100, n_iter=20),
    "scikit-learn's defaults, 256 hidden units": peer,
}


def row(name: str, rows: Any) -> dict[str, object]:
    seconds = []
    scores = []
    for seed in SEEDS:
        began = time.process_time()
        machine = TRAINERS[name](rows, seed=seed)
        seconds.append(time.process_time() - began)
        scores.append(EXAMPLE["pseudo_likelihood"](rows, *machine))
    return {
        "trainer": name,
        "pseudo-likelihood": f"{statistics.mean(scores):.2f} ± {statistics.stdev(scores):.2f}",
        "seconds": statistics.median(seconds),
    }


def main() -> None:
    pixels = load_digits().data
    with threadpool_limits(1):
        for title, rows in [("Pixels of 0 or 1", (pixels >= 8).astype(float)), ("Grey pixels", pixels / 16)]:
            table(f"{title}, over {len(SEEDS)} seeds", [row(name, rows) for name in TRAINERS])


if __name__ == "__main__":
    main()
