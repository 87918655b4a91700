"""Slips in the exercises of chapter 16, with words of their hints, and other right answers."""

JUMPS = """
def jumps(x, edge):
    state = np.sign(x) * (abs(x) > edge)
    wells = state[state != 0]
    return """
MODES = """
def few_modes(lam, psi, root, s):
    lam, psi = lam[{modes}], psi[:, {modes}]
    Y = psi * {weight}
    d = cdist(Y, Y)[{root}]
    return {result}"""


def modes(modes="1 : s + 1", weight="lam / (1 - lam)", root="root", result="d / d.max()"):
    return MODES.format(modes=modes, weight=weight, root=root, result=result)


WRONG = {
    "16.1": {
        "second = 0.96": "`second` is right. `weight` is the placeholder",
        "second, weight = 0.04, 24": "decay rate",
        "second, weight = 1.96, 24": "the trace",
        "second, weight = 0.98, 49": "mean of the two",
        "second, weight = 0.96, 25": "from t = 0",
        "second, weight = 0.96, -1 / np.log(0.96)": "lifetime",
        "second, weight = 0.96, 576": "squared",
    },
    "16.2": {
        JUMPS + "np.sum(x[1:] * x[:-1] < 0)": "every change of sign",
        JUMPS + "np.sum(state[1:] != state[:-1])": "third state",
        JUMPS + "np.count_nonzero(np.diff(wells, prepend=0))": "first arrival",
        JUMPS + "abs(np.diff(wells)).sum()": "twice",
        JUMPS + "np.sum(state[1:] * state[:-1] < 0)": "within one frame",
        JUMPS + "np.count_nonzero(np.diff(np.sign(x[abs(x) >= edge])))": "`edge` itself",
        JUMPS + "np.sum(np.diff(wells) > 0)": "Expected",
    },
    "16.3": {
        modes(result="d"): "Divide it by the largest",
        modes(result="d**2 / max(d**2)"): "square",
        modes(modes="1:s"): "one mode too few",
        modes(modes="1:"): "all the modes",
        modes(root="0"): "from case 0",
        modes(weight="lam"): "one step",
        modes(weight="1 / (1 - lam)"): "includes t = 0",
        modes(weight="1"): "Expected",
    },
}

RIGHT = {
    "16.1": ["second, weight = 0.96, 24"],
    "16.2": [
        JUMPS + "abs(np.diff(wells)).sum() / 2",
        "from itertools import groupby" + JUMPS + "max(len(list(groupby(wells))) - 1, 0)",
    ],
    "16.3": [modes(), modes(weight="(1 / (1 - lam) - 1)", result="list(d / max(d))")],
}
