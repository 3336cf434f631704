"""Trains a restricted Boltzmann machine on scikit-learn's digits, by persistent contrastive divergence."""

import numpy as np
from lehr import Chains
from scipy.special import expit, logit
from sklearn.datasets import load_digits


def train(rows, hidden=100, steps=80, batch=64, rate=3.0, seed=0):
    """Returns the weights, the biases of the visible units, and those of the hidden ones."""
    rng = np.random.default_rng(seed)
    visible = rows.shape[1]
    edges = np.argwhere(np.ones((visible, hidden))) + np.array([0, visible])
    chains = Chains(visible + hidden, edges, num_chains=batch, seed=seed)

    mean = rows.mean(0).clip(0.01, 0.99)
    weights = rng.normal(0, 0.4, (visible, hidden))
    biases = logit(mean) - weights.sum(1) / 2
    hidden_biases = -mean @ weights
    for step_size in np.linspace(rate, 0, steps, endpoint=False):
        chains.set_weights(-np.concatenate([biases, hidden_biases]), -weights.ravel())
        data = rows[rng.integers(len(rows), size=batch)]
        drawn = chains.sweep()[:, :visible]
        on_data = expit(data @ weights + hidden_biases)
        on_drawn = expit(drawn @ weights + hidden_biases)

        # Measuring each unit from its mean, as in a centred Boltzmann machine, allows far larger steps.
        on = on_data.mean(0)
        gradient = ((data - mean).T @ (on_data - on) - (drawn - mean).T @ (on_drawn - on)) / batch
        weights += step_size * gradient
        biases += step_size * ((data - drawn).mean(0) - gradient @ on)
        hidden_biases += step_size * ((on_data - on_drawn).mean(0) - mean @ gradient)
    return weights, biases, hidden_biases


def pseudo_likelihood(rows, weights, biases, hidden_biases):
    """The mean over the rows of the sum of the log of each pixel's chance, given the other pixels."""
    inputs = rows @ weights + hidden_biases
    total = 0
    own = np.logaddexp(0, inputs).sum(1)
    for pixel, change in enumerate(1 - 2 * rows.T):
        flipped = np.logaddexp(0, inputs + np.outer(change, weights[pixel])).sum(1) + change * biases[pixel]
        total -= np.logaddexp(0, flipped - own).mean()
    return total


if __name__ == "__main__":
    digits = (load_digits().data >= 8).astype(float)
    print(f"pseudo-likelihood {pseudo_likelihood(digits, *train(digits)):.2f}")
