"""Checks for chapter 15, Networks and images."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from helpers.course.answers import Value, expect_function, expect_values
from helpers.course.checks.inputs import random_graph, without_loops
from helpers.course.exercises import exercise


@exercise("15.1")
def threshold(crossing: float) -> None:
    slips = {
        "That is the share of the edges that stay within a group.": 10 / 16,
        "That is a node's number of neighbours in the other group. Give their share.": 6,
        "That is b. A node has b/2 neighbours in the other group, out of 16.": 12,
        "That is b/c. The other group has only half the nodes, so it gives b/2 neighbours.": 3 / 4,
        "That is θ/c, the difference between the two shares.": 1 / 4,
        "That is a network with no signal at all. The threshold comes sooner.": 1 / 2,
        "That is a percentage. Give a number between 0 and 1.": 37.5,
    }
    expect_values(Value("crossing", crossing, 6 / 16, slips))


@exercise("15.2")
def modularity(answer: Callable) -> None:
    def excess(K: np.ndarray, labels: np.ndarray) -> np.ndarray:
        q = K.sum(axis=1)
        return (K - np.outer(q, q) / q.sum()) * (labels[:, None] == labels) / q.sum()

    def solution(K: np.ndarray, labels: np.ndarray) -> float:
        return excess(K, labels).sum()

    rng = np.random.default_rng(0)
    cases = [
        (without_loops(random_graph(n, rng)), rng.permutation(n) % k)
        for n, k in [(5, 2), (6, 3), (11, 4), (4, 1)]
    ]
    slips = {
        "That is the share within clusters. Subtract the share that chance would give.": (
            lambda K, labels: K[labels[:, None] == labels].sum() / K.sum()
        ),
        "That is a weight, not yet a share. Divide by the volume.": (
            lambda K, labels: solution(K, labels) * K.sum()
        ),
        "That is half of Q. The volume, like the sum, already counts each edge twice.": (
            lambda K, labels: solution(K, labels) / 2
        ),
        "That leaves out the terms with i = j, which count even without self-loops.": (
            lambda K, labels: without_loops(excess(K, labels)).sum()
        ),
        "That adds up clusters 0 and 1 only. There may be more.": (
            lambda K, labels: excess(K, labels)[labels < 2].sum()
        ),
    }
    expect_function(answer, solution, cases, slips)


@exercise("15.3")
def bethe_hessian(answer: Callable) -> None:
    def hessian(K: sparse.csr_array, r: float) -> np.ndarray:
        return np.diag(r**2 - 1 + K.sum(axis=1)) - r * K.toarray()

    def root(K: sparse.csr_array) -> float:
        return np.sqrt(K.sum() / K.shape[0])

    def solution(K: sparse.csr_array) -> np.ndarray:
        return hessian(K, root(K))

    rng = np.random.default_rng(0)
    upper = [np.triu(rng.random((n, n)) < 0.6, 1) for n in (4, 6, 9)]
    cases = [(sparse.csr_array(1.0 * (half | half.T)),) for half in upper]
    slips = {
        "That takes the mean degree for r. Take its square root.": (
            lambda K: hessian(K, root(K) ** 2)
        ),
        "That takes the mean of all entries of K. A degree is the sum of a row.": (
            lambda K: hessian(K, np.sqrt(K.mean()))
        ),
        "The term with K has the wrong sign.": lambda K: solution(K) + 2 * root(K) * K.toarray(),
        "The degrees D are missing from the diagonal.": (
            lambda K: solution(K) - np.diag(K.sum(axis=1))
        ),
    }
    expect_function(answer, solution, cases, slips)
