"""The scikit-learn classifier."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from lehr.sklearn import LehrClassifier
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True, timeout=600).stdout


def write_table(path, rows, labels):
    lines = (",".join([*map(str, row), str(label)]) for row, label in zip(rows, labels, strict=True))
    path.write_text("\n".join(lines))


@pytest.fixture
def iris():
    table = load_iris()
    table.data[::7, 1] = np.nan
    return table.data, table.target_names[table.target]


def test_it_passes_the_checks_of_scikit_learn():
    # The checks that need pandas or another array library are skipped.
    check_estimator(LehrClassifier(), on_skip=None)


@pytest.mark.parametrize(
    ("load", "least"), [(load_iris, 0.94), (load_wine, 0.95), (load_breast_cancer, 0.965)]
)
def test_cross_validation_reaches_the_usual_accuracies(load, least):
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    assert cross_val_score(LehrClassifier(random_state=1), *load(return_X_y=True), cv=folds).mean() >= least


def test_a_feature_of_a_few_whole_numbers_keeps_its_order():
    ratings = np.tile(np.arange(1, 6), 20)[:, None]
    classifier = LehrClassifier(random_state=1).fit(ratings, ratings[:, 0] >= 4)
    assert list(classifier.predict([[0], [2.5], [4.5], [6]])) == [False, False, True, True]


def test_a_rule_that_compares_two_features_gets_hidden_units():
    rows = np.random.default_rng(1).integers(1, 4, size=(400, 4))
    labels = rows[:, 0] == rows[:, 1]
    classifier = LehrClassifier(random_state=1).fit(rows[:150], labels[:150])
    assert classifier.score(rows[150:], labels[150:]) == 1


@pytest.mark.parametrize("options", [{}, {"hidden": 3, "margin": 2, "sweeps": 200}, {"energy": "errors"}])
def test_it_trains_and_saves_the_net_of_the_command(iris, options, tmp_path):
    rows, labels = iris
    classifier = LehrClassifier(random_state=5, n_jobs=-1, **options).fit(rows, labels)
    classifier.save(tmp_path / "net.json")
    write_table(tmp_path / "iris.csv", rows, labels)
    flags = [f"--{name}={value}" for name, value in options.items()]
    run("lehr", "train", "iris.csv", "--seed=5", "--save=same.json", *flags, cwd=tmp_path)
    saved = json.loads((tmp_path / "same.json").read_text())
    assert json.loads((tmp_path / "net.json").read_text()) == saved
    assert classifier.net_ == saved["net"]
    predicted = run("lehr", "predict", "net.json", "iris.csv", cwd=tmp_path).split()
    assert list(pickle.loads(pickle.dumps(classifier)).predict(rows)) == predicted


@pytest.mark.parametrize(("energy", "first_row"), [("margin", 0), ("errors", 50)])
def test_its_verilog_gives_the_same_classes(iris, energy, first_row, tmp_path):
    rows, labels = (part[first_row:] for part in iris)
    classifier = LehrClassifier(energy=energy, runs=1, random_state=1).fit(rows, labels)
    classifier.write_verilog(tmp_path, rows)
    printed = run("bash", "-c", "iverilog -o bench tb/*.v rtl/*.v && vvp -n bench", cwd=tmp_path)
    *answers, verdict = printed.splitlines()[: len(rows) + 1]
    assert ([answer.split()[-1] for answer in answers], verdict) == (list(classifier.predict(rows)), "PASS")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"energy": "heat"}, "energy"), ({"hidden": -1}, "hidden"), ({"weights": (1, -1)}, "low to high")],
)
def test_a_bad_parameter_is_named(iris, options, cause):
    with pytest.raises(ValueError, match=cause):
        LehrClassifier(**options).fit(*iris)


def test_the_sampler_does_without_scikit_learn(tmp_path):
    script = "import sys; sys.modules['sklearn'] = None; import lehr; print('imported'); import lehr.sklearn"
    outcome = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert outcome.stdout == "imported\n"
    assert "pip install -U scikit-learn" in outcome.stderr
