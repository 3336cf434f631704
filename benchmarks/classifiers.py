"""Sets lehr's classifier beside two of scikit-learn's, in accuracy on unseen rows and in bits of weights.

LEHR_DATA=/path/to/data python benchmarks/classifiers.py
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from lehr.sklearn import LehrClassifier
from measure import table
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

BUNDLED = {"iris": load_iris, "wine": load_wine, "breast cancer": load_breast_cancer}
FLOAT_BITS = 32
TERNARY_BITS = 2
THRESHOLD_BITS = 8


def models(seed: int) -> dict[str, Any]:
    perceptrons = MLPClassifier([16], solver="lbfgs", max_iter=1000, random_state=seed)
    return {
        "lehr": LehrClassifier(random_state=seed, n_jobs=-1),
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "16 hidden perceptrons": make_pipeline(StandardScaler(), perceptrons),
    }


def bits(model: Any) -> int:
    """Of all weights, zero or not, and all thresholds. Neither lehr's cuts nor the peers' scaling count."""
    if isinstance(model, LehrClassifier):
        weights, thresholds = (
            sum(np.size(values) for key, values in model.net_.items() if key.endswith(kind))
            for kind in ["weights", "thresholds"]
        )
        thresholds += "class_weights" not in model.net_
        return TERNARY_BITS * weights + THRESHOLD_BITS * thresholds
    last = model[-1]
    arrays = [last.coef_, last.intercept_] if hasattr(last, "coef_") else last.coefs_ + last.intercepts_
    return FLOAT_BITS * sum(map(np.size, arrays))


def splits(name: str, seed: int, folder: Path) -> Iterator[tuple[Any, Any, Any, Any]]:
    """The training rows and their labels, and then the test rows and theirs."""
    if name in BUNDLED:
        rows, labels = BUNDLED[name](return_X_y=True)
        for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(rows, labels):
            yield rows[train], labels[train], rows[test], labels[test]
    else:
        train, test = (np.loadtxt(folder / f"{name}.{part}", dtype=int) for part in ["tra", "tes"])
        yield train[:, :-1], train[:, -1], test[:, :-1], test[:, -1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3, choices=range(1, 101), metavar="N")
    seeds = range(1, parser.parse_args().seeds + 1)
    folder = Path(os.environ.get("LEHR_DATA", "")) / "learn"
    if not (folder / "optdigits.tra").is_file():
        parser.error("LEHR_DATA has to name a folder that holds learn/optdigits.tra and learn/optdigits.tes")
    rows: list[dict[str, object]] = []
    for name in [*BUNDLED, "optdigits"]:
        results: dict[str, list[tuple[float, int]]] = {}
        for seed in seeds:
            for train, train_labels, test, test_labels in splits(name, seed, folder):
                for title, model in models(seed).items():
                    accuracy = model.fit(train, train_labels).score(test, test_labels)
                    results.setdefault(title, []).append((accuracy, bits(model)))
        means = {title: np.mean(scores, axis=0) for title, scores in results.items()}
        rows.append(
            {"table": name} | {title: f"{mean[0]:.1%}, {mean[1]:,.0f}" for title, mean in means.items()}
        )
    table("Mean accuracy on unseen rows, and bits of weights", rows)


if __name__ == "__main__":
    main()
