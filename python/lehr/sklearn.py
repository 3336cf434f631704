"""A scikit-learn classifier with a few discrete weights, which can be written as Verilog."""

import json
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from joblib import effective_n_jobs
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import Tags, check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "LehrClassifier needs scikit-learn 1.6 or later: pip install -U scikit-learn"
    ) from error

from ._native import Classifier
from .checks import one_of, whole

__all__ = ["LehrClassifier"]

ARRAYS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


@dataclass
class Training:
    """Checked parameters, which the native code reads by name."""

    energy: str | None
    hidden: int | None
    margin: int | None
    weights: tuple[int, int]
    weight_cost: float | None
    runs: int
    sweeps: int | None
    seed: int
    threads: int


class LehrClassifier(ClassifierMixin, BaseEstimator):
    """Anneals a net whose weights are -1, 0 and +1, as `lehr train` does.

    Features are cut at quantiles of the training rows, so they keep their order and need no scaling.
    NaN is a missing value. A parameter that is None is chosen from the data.

    Parameters
    ----------
    energy : "margin" or "errors"
    hidden : the number of hidden units, which may be 0
    margin : by how much the sum of a row's own class should lead the others
    weights : the lowest and the highest weight
    weight_cost : the energy of each weight that is not zero; more gives a smaller net
    runs : independent runs, of which the one of lowest energy is kept
    sweeps : the sweeps of each run
    random_state : an integer is the `--seed` of `lehr train`
    n_jobs : threads, which never change the result; None is 1, and -1 is all cores

    Attributes
    ----------
    classes_, n_features_in_, feature_names_in_ : as in any classifier
    net_ : the weights and thresholds, as in a saved net
    """

    def __init__(
        self,
        *,
        energy: str | None = None,
        hidden: int | None = None,
        margin: int | None = None,
        weights: tuple[int, int] = (-1, 1),
        weight_cost: float | None = None,
        runs: int = 8,
        sweeps: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.energy = energy
        self.hidden = hidden
        self.margin = margin
        self.weights = weights
        self.weight_cost = weight_cost
        self.runs = runs
        self.sweeps = sweeps
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        training = self._training()
        rows, labels = validate_data(self, X, y, **ARRAYS)
        check_classification_targets(labels)
        classes, targets = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("training needs two classes or more, and y has only one class")
        names = list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        self._classifier = Classifier.train(rows, targets.tolist(), list(map(str, classes)), names, training)
        self.classes_: NDArray[Any] = classes
        self.net_: dict[str, Any] = json.loads(self._classifier.to_json())["net"]
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the largest sum, and of equals the first."""
        best = self._sums(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's sum. With two classes, the second's lead over the first."""
        sums = self._sums(X)
        return sums[:, 1] - sums[:, 0] if len(self.classes_) == 2 else sums

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the net and its encoding, for `lehr predict`."""
        check_is_fitted(self, "net_")
        self._classifier.save(path)

    def write_verilog(self, folder: str | PathLike[str], X: ArrayLike) -> None:
        """Writes the net as Verilog, with a test bench that checks every row of `X` against `predict`."""
        rows = self._rows(X)
        self._classifier.export(folder, rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _rows(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self, "net_")
        return np.asarray(validate_data(self, X, reset=False, **ARRAYS))

    def _sums(self, X: ArrayLike) -> NDArray[np.float64]:
        rows = self._rows(X)
        return np.array(self._classifier.sums(rows), dtype=np.float64)

    def _training(self) -> Training:
        def optional(name: str, least: int) -> int | None:
            value = getattr(self, name)
            return None if value is None else whole(name, value, least)

        low, high = (whole("a weight", weight, -127, 127) for weight in self.weights)
        if isinstance(self.random_state, int | np.integer):
            seed = whole("random_state", self.random_state, 0, 2**64 - 1)
        else:
            seed = int(check_random_state(self.random_state).randint(2**31))
        return Training(
            energy=None if self.energy is None else one_of("energy", self.energy, ["margin", "errors"]),
            hidden=optional("hidden", 0),
            margin=optional("margin", 1),
            weights=(low, high),
            weight_cost=self.weight_cost,
            runs=whole("runs", self.runs, 1),
            sweeps=optional("sweeps", 1),
            seed=seed,
            threads=effective_n_jobs(self.n_jobs),
        )
