"""Checks for chapter 16, Trajectories and slow dynamics."""

from collections.abc import Callable

import numpy as np

from helpers import markov_eigenpairs
from helpers.course.answers import Value, expect_function, expect_values
from helpers.course.checks.inputs import random_graph
from helpers.course.exercises import exercise


@exercise("16.1")
def two_states(second: float, weight: float) -> None:
    eigenvalues = {
        "`second` is the decay rate, 1 − λ.": 0.04,
        "`second` is the trace. One of the two eigenvalues is 1.": 1.96,
        "`second` is the mean of the two eigenvalues.": 0.98,
    }
    weights = {
        "`weight` sums λᵗ from t = 0. Pseudotime starts at t = 1.": 25,
        "`weight` is the lifetime, which is close. Sum λᵗ over t ≥ 1.": -1 / np.log(0.96),
        "`weight` is squared. Give the factor that multiplies ψ.": 24**2,
    }
    expect_values(Value("second", second, 0.96, eigenvalues), Value("weight", weight, 24, weights))


@exercise("16.2")
def jumps(answer: Callable) -> None:
    def changes(states: np.ndarray) -> int:
        return int(np.count_nonzero(np.diff(states)))

    def wells(x: np.ndarray, edge: float) -> np.ndarray:
        return np.sign(x) * (abs(x) > edge)

    def solution(x: np.ndarray, edge: float) -> int:
        return changes(np.sign(x[abs(x) > edge]))

    rng = np.random.default_rng(0)
    cases = [
        (np.array([-1, -0.2, 0.3, -0.1, 0.9, 0.2, 1.1, -1]), 0.5),
        (np.array([0.1, -0.3, -0.9, 0.4, -1.2]), 0.8),
        (np.array([0.2, -0.1, 0.3]), 0.5),
        (np.array([-1, 0.5, -1, 1]), 0.5),
        *((rng.normal(size=30).round(3), edge) for edge in (0, 0.6, 1.2)),
    ]
    slips = {
        "That counts every change of sign. A jump must get beyond `edge`.": (
            lambda x, edge: solution(x, 0)
        ),
        "That treats the barrier as a third state. There the particle keeps its last well.": (
            lambda x, edge: changes(wells(x, edge))
        ),
        "That lets the particle arrive at `edge` itself. It must get beyond it.": (
            lambda x, edge: changes(np.sign(x[abs(x) >= edge]))
        ),
        "That counts the first arrival too.": (
            lambda x, edge: solution(x, edge) + wells(x, edge).any()
        ),
        "That counts each jump twice: from −1 to 1 is a difference of 2.": (
            lambda x, edge: 2 * solution(x, edge)
        ),
        "That counts only jumps made within one frame. A crossing can take several.": (
            lambda x, edge: np.sum(abs(np.diff(wells(x, edge))) == 2)
        ),
    }
    expect_function(answer, solution, cases, slips)


@exercise("16.3")
def few_modes(answer: Callable) -> None:
    def distance(Y: np.ndarray, root: int, s: int) -> np.ndarray:
        return np.linalg.norm(Y[:, :s] - Y[root, :s], axis=1)

    def scaled(Y: np.ndarray, root: int, s: int) -> np.ndarray:
        return distance(Y, root, s) / distance(Y, root, s).max()

    def weighted(lam: np.ndarray, psi: np.ndarray) -> np.ndarray:
        return psi[:, 1:] * lam[1:] / (1 - lam[1:])

    def solution(lam: np.ndarray, psi: np.ndarray, root: int, s: int) -> np.ndarray:
        return scaled(weighted(lam, psi), root, s)

    rng = np.random.default_rng(0)
    cases = [
        (*markov_eigenpairs(random_graph(n, rng) + np.eye(n)), root, s)
        for n, root, s in [(4, 1, 2), (6, 0, 3), (9, 7, 5)]
    ]
    slips = {
        "That is the distance itself. Divide it by the largest.": (
            lambda lam, psi, root, s: distance(weighted(lam, psi), root, s)
        ),
        "That is the square of the pseudotime.": lambda *case: solution(*case) ** 2,
        "That uses one mode too few. The trivial one is not among the s.": (
            lambda lam, psi, root, s: solution(lam, psi, root, s - 1)
        ),
        "That uses all the modes, whatever s is.": (
            lambda lam, psi, root, s: solution(lam, psi, root, len(lam))
        ),
        "That measures from case 0, whatever the root is.": (
            lambda lam, psi, root, s: solution(lam, psi, 0, s)
        ),
        "That weights by λ, which is one step. Sum over all times.": (
            lambda lam, psi, root, s: scaled((psi * lam)[:, 1:], root, s)
        ),
        "That weights by 1/(1 − λ), which includes t = 0. Start at t = 1.": (
            lambda lam, psi, root, s: scaled(psi[:, 1:] / (1 - lam[1:]), root, s)
        ),
    }
    expect_function(answer, solution, cases, slips)
