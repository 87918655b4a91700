# %% [markdown]
# # 14. Why it works
#
# Spectral clustering takes several things on trust. It wants a cut and computes an eigenvector. It
# wants the shape of the data and has only a noisy sample. **What can we guarantee about its answer?**

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from helpers import gaussian_kernel, laplacian, laplacian_eigenpairs, neighbor_graph, plots
from helpers.course import check, slider

plots.use_style()

# %% alt="Left: a graph of two crescents, cut between them. Right: the cost of each cut along the eigenvector's order dips sharply at 100 nodes. The dip lies in a shaded band whose two edges come from one eigenvalue." tags=["hide-input", "slide"] slide="One eigenvalue says how good the best cut is" caption="Sort the nodes by an eigenvector, and try a cut after each. One eigenvalue gives the shaded band: some cut will reach it, and no cut at all lies below it."
moons, moon_of = make_moons(200, noise=0.08, random_state=0)
K = gaussian_kernel(cdist(moons, moons), 0.15)
q = K.sum(axis=1)
mu, V = laplacian_eigenpairs(K, 2, "randomwalk")
sets = V[:, 1] <= np.sort(V[:, 1])[:-1, None]
costs = ((sets @ K) * ~sets).sum(axis=1) / np.minimum(sets @ q, ~sets @ q)

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2), gridspec_kw={"wspace": 0.08})
side = sets[costs.argmin()].astype(int)
plots.plot_graph(moons, K, side, truth=moon_of, legend=False, ax=left, title="The cut that we find")
right.semilogy(sets.sum(axis=1), costs, color="0.2", label="cuts along the eigenvector")
band = "range promised for the best cut"
right.axhspan(mu[1] / 2, np.sqrt(2 * mu[1]), color=plots.COLORS[2], alpha=0.2, lw=0, label=band)
right.set(xlabel="nodes on one side", ylabel="cost of the cut", ylim=(6e-4, 8))
right.legend(loc="upper center")
plt.show()

# %% [markdown]
# Sort the nodes by one eigenvector, and try cutting after each. The shaded band comes from a single
# eigenvalue, and it makes two promises: one of these cuts will reach the band, and none of the
# $2^{199} - 1$ possible cuts lies below it. That is Cheeger's inequality, the first of four guarantees.
#
# You will need [Chapter 4](04_spectral_clustering.ipynb) and the random walk of
# [Chapter 5](05_random_walks.ipynb). After this chapter, which takes about 90 minutes, you will be
# able to
#
# - bound the best cut by an eigenvalue, and build a graph on which the eigenvector misses that cut;
# - bound the harm that noise does to eigenvectors by an eigengap;
# - say what the spectrum tends to as the sample grows;
# - compute an eigenvector by multiplication alone, and predict how long that takes.
#
# Throughout, $K$ is symmetric, has no negative entry, and has positive degrees $q_i$. The eigenvalues
# $0 = \mu_0 \le \mu_1 \le \dots$ are those that the two *normalised* Laplacians share. The eigenvectors
# are $v_\ell$ for $L_\text{rw}$ and $u_\ell$ for $L_\text{sym}$. Many papers count from 1, and call our
# $\mu_1$ "$\lambda_2$".
#
# ## An eigenvalue is the least energy for a given size
#
# [Chapter 2](02_graph_laplacian.ipynb) gave each node a height $f_i$, and measured the energy
# $f^\top L f$ of the springs between them. Halving all heights quarters the energy without changing the
# shape. To compare shapes, we divide by a measure of size, in which each node counts as much as its
# degree. A constant $f$ has no energy and tells us nothing, so we also ask that the heights average to
# zero, with the same weights.

# %% [markdown] tags=["slide"] slide="The least energy for a given size" caption="Here $\\mu_1$ is the second lowest eigenvalue of $L_\\text{rw}$, and $v_1$ its eigenvector. If a centred $f$ has one level on each side of a split, $R(f)$ is the **normalised cut**."
# The **Rayleigh quotient** of the heights $f$ is their energy over their size:
#
# $$
# R(f) = \frac{f^\top L f}{f^\top D f} .
# $$
#
# Call $f$ **centred** if $\sum_i q_i f_i = 0$, where $q_i$ is the degree.
#
# **Theorem (Rayleigh).** Every centred $f \ne 0$ has $R(f) \ge \mu_1$, and $R(v_1) = \mu_1$.

# %% [markdown]
# *Proof.* Put $u = D^{1/2} f$, so that $R(f) = u^\top L_\text{sym} u / u^\top u$. Expand
# $u = \sum_\ell a_\ell u_\ell$ in the orthonormal eigenvectors of $L_\text{sym}$. Then
#
# $$
# R(f) = \frac{\sum_\ell a_\ell^2\, \mu_\ell}{\sum_\ell a_\ell^2} ,
# $$
#
# a weighted average of the eigenvalues. We may take $u_0$ to be a multiple of $D^{1/2} \mathbf 1$, and
# then "centred" says that $a_0 = 0$. So the average is at least $\mu_1$, which it reaches at $u = u_1$.
# That is $f = D^{-1/2} u_1$, a multiple of $v_1$. $\blacksquare$


# %%
def rayleigh(K, f):
    return (f @ laplacian(K) @ f) / (K.sum(axis=1) @ f**2)


# %% [markdown]
# We try it on the `moons` of the opening picture. Their kernel matrix is `K`, with the degrees `q` and
# the lowest eigenpairs `mu` and `V`. The hardest rivals are shapes close to $v_1$, so we include one.

# %%
noise = np.random.default_rng(0).normal(size=len(K))
shapes = {"noise": noise, "second coordinate": moons[:, 1], "v1, shaken": V[:, 1] + noise / 500}
for name, f in shapes.items():
    quotient = rayleigh(K, f - np.average(f, weights=q))
    assert quotient > mu[1]
    print(f"{name:18} R = {quotient:.5f}")
assert np.isclose(rayleigh(K, V[:, 1]), mu[1])
print(f"{'v1':18} R = {rayleigh(K, V[:, 1]):.5f}, and μ1 = {mu[1]:.5f}")

# %% [markdown]
# Nothing beats $v_1$. The theorem is just as useful read backwards: *any* centred vector that we can
# think of puts an upper limit on $\mu_1$. So let us think of a cut.
#
# ### The normalised cut is a Rayleigh quotient
#
# Here is the algebra that Chapter 4 skipped. Split the nodes into $A$ and $B$, with volumes
# $a = \operatorname{vol}(A)$ and $b = \operatorname{vol}(B)$. Give the nodes of $A$ the height $1/a$,
# and those of $B$ the height $-1/b$. This $f$ is centred, as $a/a - b/b = 0$. Only the severed edges
# are stretched, each by $1/a + 1/b$, so
#
# $$
# \begin{aligned}
# f^\top L f &= \operatorname{cut}(A, B) \left( \frac1a + \frac1b \right)^2, \\
# f^\top D f &= \frac{a}{a^2} + \frac{b}{b^2} = \frac1a + \frac1b .
# \end{aligned}
# $$
#
# Divide the first line by the second, and the normalised cut appears.
#
# **Theorem (relaxed normalised cut).** For every split into non-empty $A$ and $B$, this $f$ has
#
# $$
# \mu_1 \le R(f) = \operatorname{Ncut}(A, B) .
# $$
#
# We check it on the split into the two crescents.

# %%
in_A = moon_of == 0
a, b, cut = q[in_A].sum(), q[~in_A].sum(), K[in_A][:, ~in_A].sum()
ncut, two_levels = cut / a + cut / b, rayleigh(K, np.where(in_A, 1 / a, -1 / b))
assert np.isclose(two_levels, ncut) and mu[1] <= ncut
print(f"μ1 = {mu[1]:.5f}   R(f) = {two_levels:.5f}   Ncut = {ncut:.5f}")

# %% [markdown]
# The best normalised cut is thus the least $R(f)$ among centred vectors with *two levels*. Finding it
# is NP-hard: no method is known that is quick on every graph. Drop the demand for two levels, and the
# answer is $v_1$. But how much did we lose by relaxing the problem?
#
# ## Cheeger's inequality traps the best cut
#
# The answer is neatest for a close relative of the normalised cut, which keeps only the larger of its
# two terms. It is the "cost" in the opening picture.

# %% [markdown] tags=["slide"] slide="Conductance measures a bottleneck"
# The **conductance** $\phi$ of a split is its cut, the weight of the severed edges, over the smaller
# of its two sides' volumes, or total degrees:
#
# $$
# \phi(A) = \frac{\operatorname{cut}(A, B)}{\min\big(\operatorname{vol}(A), \operatorname{vol}(B)\big)} .
# $$
#
# The least conductance of any split, $\phi_*$, is the graph's **Cheeger constant**.

# %% [markdown]
# A small $\phi_*$ means that the graph has a bottleneck. For two triangles with edges of weight 1 and a
# bridge of weight 1, each side has volume 7, so $\phi_* = 1/7$. You met conductance in Exercise 5.4: it
# is the chance that a walker on the smaller side, placed there by $\pi$, leaves in one step.
#
# To turn $v_1$ into a split we use the sweep cut, as in Exercise 2.3. Sort the nodes by their entry
# in $v_1$. Of the $n - 1$ splits into the first few nodes and the rest, keep the one of least
# conductance. In the code, each row of `sets` marks one side of a split. (We price each split
# afresh. Running sums would price them all in one pass over the edges.)


# %%
def conductance(K, sets):
    cut, q = ((sets @ K) * ~sets).sum(axis=-1), K.sum(axis=1)
    return cut / np.minimum(sets @ q, ~sets @ q)


def sweep(K, f):
    rank = np.argsort(np.argsort(f))
    sets = rank < np.arange(1, len(f))[:, None]
    return sets[conductance(K, sets).argmin()]


# %% [markdown] tags=["slide"] slide="Cheeger's inequality"
# **Theorem (Cheeger).** Take symmetric, non-negative weights with positive degrees. Let $\mu_1$ be the
# second smallest eigenvalue of $L_\text{rw}$. The best cut along its eigenvector's order, the
# **sweep cut**, satisfies
#
# $$
# \frac{\mu_1}{2} \le \phi_* \le \phi_\text{sweep} \le \sqrt{2 \mu_1} .
# $$

# %% [markdown]
# *Proof of the easy side.* The normalised cut is a sum of two terms, of which the conductance is the
# larger. So every split has $\mu_1 \le \operatorname{Ncut}(A, B) \le 2\phi(A)$, and that includes the
# best. $\blacksquare$
#
# The middle step holds because the sweep cut is one of the splits. We do not prove the last, the hard
# side; see Chapter 2 of Chung (1997). The idea is to cut $v_1$ at a random level. An edge is severed
# only if the level falls between the heights of its ends, and those are close when the energy is low.
# So a random level does well on average, and the best level does no worse. The square root is the
# price of passing from the squared stretches of the energy to plain ones.
#
# To test all four quantities we need $\phi_*$, and so graphs small enough to try every split. Twelve
# nodes have 2,047. `cheeger` asserts the whole chain of inequalities for one such graph.

# %%
every_split = (np.arange(1, 2**11)[:, None] >> np.arange(12)) % 2 == 1  # binary digits


def cheeger(K):
    mu, V = laplacian_eigenpairs(K, 2, "randomwalk")
    best, swept = conductance(K, every_split).min(), conductance(K, sweep(K, V[:, 1]))
    assert mu[1] / 2 <= best <= swept + 1e-12 <= np.sqrt(2 * mu[1])
    return {"μ1": mu[1], "best": best, "sweep": swept}


# %% [markdown]
# We make a hundred graphs of each of three kinds: Gaussian kernels on random points, rings with random
# weights, and complete graphs whose weights range from heavy to almost nothing.

# %%
rng = np.random.default_rng(0)
rows = []
for _ in range(100):
    points = rng.normal(size=(12, 2))
    weights = {
        "points": gaussian_kernel(cdist(points, points), rng.uniform(0.5, 1.5)),
        "ring": np.roll(np.diag(rng.uniform(size=12) ** 2), 1, axis=1),
        "complete": rng.uniform(size=(12, 12)) ** rng.uniform(1, 40),
    }
    rows += [{"kind": kind, **cheeger(W + W.T)} for kind, W in weights.items()]
trials = pd.DataFrame(rows)

# %%
loss = trials["sweep"] / trials["best"]
print(f"the sweep is the best cut in {np.isclose(loss, 1).sum()} of 300")
print(f"at worst it costs {loss.max():.2f} times as much")

# %% alt="The conductance of the sweep cut against the eigenvalue, for 300 graphs, on logarithmic axes. All lie in the wedge between Cheeger's two bounds, most of them near the lower one." tags=["hide-input", "slide"] slide="300 graphs, all between Cheeger's bounds" caption="Each dot is a random graph of twelve nodes. A small eigenvalue always comes with a cheap cut, and a cheap cut with a small eigenvalue."
fig, ax = plt.subplots(figsize=(6.5, 3.8))
ends = np.array([trials["μ1"].min() / 2, 1.2])
ax.loglog(ends, np.sqrt(2 * ends), "--", color="0.2", label=r"upper bound $\sqrt{2\mu_1}$")
ax.loglog(ends, ends / 2, color="0.2", label=r"lower bound $\mu_1/2$")
for (kind, some), marker in zip(trials.groupby("kind"), "os^", strict=True):
    ax.scatter(some["μ1"], some["sweep"], s=12, marker=marker, alpha=0.7, lw=0, label=kind)
ax.set(xlabel=r"eigenvalue $\mu_1$", ylabel="conductance of the sweep cut")
ax.legend(loc="lower right", markerscale=1.5)
plt.show()

# %% [markdown]
# The sweep mostly finds the very best cut, and every graph lies in the wedge. In words, the theorem
# says that **$\mu_1$ is small if and only if the graph has a bottleneck**, and when it has one, the
# sweep finds one. Since $\mu_1 = 1 - \lambda_1$ is the spectral gap of the walk, this also says that a
# tiny spectral gap always comes with a set that a walker is unlikely to leave in any one step.
#
# Our small graphs keep near the lower bound. Is the square root just a weakness of the proof? Compare
# two graphs of 200 nodes: a *dumbbell*, which is two complete graphs joined by one edge, and a ring.
# In both, the sweep finds the best cut, through the bridge or across the ring.

# %%
dumbbell = np.kron(np.eye(2), 1 - np.eye(100))
dumbbell[0, 100] = dumbbell[100, 0] = 1
ring = np.roll(np.eye(200), 1, axis=1) + np.roll(np.eye(200), -1, axis=1)
for name, graph in [("dumbbell", dumbbell), ("ring", ring)]:
    values, vectors = laplacian_eigenpairs(graph, 2, "randomwalk")
    low, high = values[1] / 2, np.sqrt(2 * values[1])
    swept = conductance(graph, sweep(graph, vectors[:, 1]))
    assert low <= swept <= high
    print(f"{name:8}  lower bound {low:.6f} ≤ cut {swept:.6f} ≤ upper bound {high:.6f}")

# %% [markdown]
# The dumbbell sits almost on the lower bound. The ring stays within a factor of about three of the
# upper one, however long we make it, so the square root is needed. Their eigenvalues are of one order,
# yet their best cuts differ a hundredfold. The ring's $\mu_1$ is small mainly because the ring is
# *long*: a wave can spread its rise over many edges, and pay for each only the square of a small
# stretch. So a "bottleneck" in Cheeger's sense need not be a narrow place. To tell groups from mere
# length, compare $\mu_1$ with the next eigenvalues, as the gap ratios of
# [Chapter 12](12_when_it_goes_wrong.ipynb) do.
#
# ## A ladder puts the relaxation to the test
#
# That suggests how to fool the eigenvector: offer it a long direction and a bottleneck at once. Chapter
# 2 had a ladder on which the signs of the eigenvector failed, and the sweep came to the rescue. This
# one has $s$ weak rungs, which run along its whole length.


# %%
def ladder(s, w):
    rail = np.eye(s, k=1) + np.eye(s, k=-1)
    return np.block([[rail, w * np.eye(s)], [w * np.eye(s), rail]])


# %% [markdown] tags=["slide"] slide="Question: where will the ladder be cut?" answer="No, it switches far too soon. A long, gentle wave along the ladder has less energy than the cheapest cut. Both ends of each rung then have the same height, so no level separates the rails."
# A ladder has two rails of 40 nodes, with edges of weight 1, and rungs of weight $w$. We can cut both
# rails in the middle, or cut every rung. **Predict:** as the rungs grow heavier, does the eigenvector
# change its mind at the same $w$ as the best cut does?


# %% tags=["hide-input", "slide"] slide="The eigenvector's cut, as the rungs grow heavier" caption="The dark bar is the eigenvector's cut. For middling rungs it costs many times as much as cutting every rung."
def draw_ladder(w):
    graph, place = ladder(40, w), np.tile(np.arange(40), 2)
    upper = np.arange(80) >= 40
    f = laplacian_eigenpairs(graph, 2, "randomwalk")[1][:, 1]
    f = f * np.sign(f[-1]) / abs(f).max()
    found = sweep(graph, f)

    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2), width_ratios=[1.7, 1])
    fig.get_layout_engine().set(wspace=0.08)
    left.vlines(np.arange(40), 0, 1, color="0.8", lw=1, zorder=0)
    left.hlines([0, 1], 0, 39, color="0.3", zorder=0)
    dots = left.scatter(place, upper, c=f, s=45, cmap="coolwarm", vmin=-1, vmax=1, ec="0.3", lw=0.4)
    by_rungs = found[0] != found[40]
    ends = ([-1, 40], [0.5, 0.5]) if by_rungs else ([found[:40].sum() - 0.5] * 2, [-0.3, 1.3])
    left.plot(*ends, "--", color="black", label="sweep cut")
    left.set(xlim=(-1.5, 40.5), ylim=(-0.4, 1.7), yticks=[0, 1], title=f"Rungs of weight {w}")
    left.set(xlabel="position along the rail", ylabel="rail")
    left.legend(loc="upper right")
    fig.colorbar(dots, label="entry of $v_1$, scaled", ticks=[-1, 0, 1])
    costs = conductance(graph, np.array([upper, place < 20, found]))
    bars = right.bar(
        ["every\nrung", "both\nrails", "sweep\ncut"], costs, color=["0.7", "0.7", "0.2"]
    )
    right.bar_label(bars, fmt="%.4f")
    right.set(ylim=(0, 0.055), xlabel="what is cut", ylabel="conductance")


slider(
    draw_ladder,
    [0.001, 0.002, 0.003, 0.004, 0.01, 0.02, 0.05, 0.1],
    label="weight of a rung, w",
    alt="A ladder coloured by its eigenvector, and the conductance of three cuts. From w = 0.004 on, the sweep cuts both rails, although cutting every rung is cheaper until w = 0.05.",
    start=0.004,
)

# %% [markdown]
# It does not. Cutting the rungs is cheaper up to $w = 0.05$, but from $w = 0.004$ on the eigenvector is a wave
# along the ladder. Both ends of each rung then have the same height, so no level separates the rails.
# A long, gentle wave can have less energy than the best cut.
#
# We can work out why. Every degree is about 2. Lifting one rail against the other has a Rayleigh
# quotient of about $w$, and half a cosine along the ladder has about $\pi^2 / (2s^2)$, where $\pi$ is
# the number. The eigenvector is whichever is lower. The cuts compare quite differently:
#
# | Shape | Rayleigh quotient | Conductance of its cut |
# |---|---|---|
# | rail against rail | $w$ | $w/2$ |
# | wave along the ladder | $\pi^2 / (2s^2)$ | $1/s$ |
#
# With $w = 6/s^2$ the wave just wins, and its cut costs about $s/3$ times too much. The next
# eigenvector, $v_2$, should then be the one that we wanted.

# %%
for s in [30, 90, 270]:
    graph = ladder(s, 6 / s**2)
    values, vectors = laplacian_eigenpairs(graph, 3, "randomwalk")
    rungs = conductance(graph, np.arange(2 * s) < s)
    first, second = (conductance(graph, sweep(graph, f)) for f in vectors.T[1:])
    assert rungs < first <= np.sqrt(2 * values[1])
    print(f"s = {s:3}: v1's cut costs {first / rungs:.0f}× the rungs', v2's {second / rungs:.0f}×")

# %% [markdown]
# The loss grows without limit, and Cheeger's inequality holds all the while. It promises a cut no
# worse than $\sqrt{2\mu_1} \le 2\sqrt{\phi_*}$, which is far more than $\phi_*$ when that is small. Two
# long, thin groups side by side make just such a ladder. It is one reason to look at more eigenvectors than
# you want clusters, as [Chapter 10](10_beyond_the_baseline.ipynb) does.
#
# ## The eigengap protects eigenvectors from noise
#
# A second sample would give a slightly different graph. Would it give the same eigenvectors? Think of
# an eigenvector as the longest axis of an ellipse. Dent a long, thin ellipse, and the axis hardly
# turns. Dent one that is nearly a circle, and the axis may swing anywhere. What matters is the
# *difference* between the lengths of the axes.
#
# We need to measure the dent and the swing. Let noise change $L_\text{sym}$ by a symmetric matrix $E$.
# Its size is the **spectral norm** $\lVert E \rVert$, the largest factor by which it stretches a vector.
#
# For the swing, we compare the *spaces* that the lowest $k$ eigenvectors span, before and after.
# Rotating those eigenvectors among themselves changes no distance between rows of the embedding, so
# k-means would not notice it. Let $\theta$ be the largest angle that a vector of one space makes with
# the other space: the largest **principal angle**.

# %% [markdown] tags=["slide"] slide="The Davis–Kahan theorem"
# **Theorem (Davis–Kahan).** Let a symmetric matrix have the **eigengap**
# $\delta = \mu_k - \mu_{k-1} > 0$. Add symmetric noise $E$, which stretches no vector by more than
# $\lVert E \rVert$. The span of the lowest $k$ eigenvectors turns by an **angle** $\theta$ with
#
# $$
# \sin\theta \le \frac{2 \lVert E \rVert}{\delta} .
# $$

# %% [markdown]
# *Proof for $k = 1$.* A sine is at most 1, so we may assume that $\lVert E \rVert < \delta/2$. Call the
# noisy matrix $N$. The old eigenvector satisfies $(N - \mu_0 I)\, u_0 = E u_0$, a vector no longer than
# $\lVert E \rVert$. Now expand $u_0$ in the eigenvectors of $N$. The part outside the lowest of them
# has length $\sin\theta$. We use without proof **Weyl's inequality**: no eigenvalue moves by more than
# $\lVert E \rVert$. So all the other eigenvalues of $N$ lie at least $\delta/2$ above $\mu_0$, and
# $N - \mu_0 I$ stretches that part by at least $\delta/2$. Hence
# $\frac\delta2 \sin\theta \le \lVert E \rVert$. $\blacksquare$
#
# For larger $k$ the same argument runs with a matrix of eigenvectors in place of $u_0$.
#
# To watch the gap close, take two groups of 50 nodes, with weight 1 within a group and $w$ between
# them. As $w$ nears 1, the groups dissolve. We take $k = 2$, and add the same random `jitter` to the
# weights each time. `disturb` measures both sides of the theorem for one $w$.

# %%
group = np.repeat([0, 1], 50)
jitter = np.triu(np.random.default_rng(0).uniform(-0.2, 0.2, (100, 100)), 1)
jitter += jitter.T


# %%
def disturb(w):
    clean = np.where(group[:, None] == group, 1, w)
    before, after = laplacian(clean, "symmetric"), laplacian(clean + jitter, "symmetric")
    (old, U_old), (new, U_new) = np.linalg.eigh(before), np.linalg.eigh(after)
    size, gap = np.linalg.norm(after - before, 2), old[2] - old[1]
    assert abs(new - old).max() <= size  # Weyl's inequality
    sine = np.sin(subspace_angles(U_old[:, :2], U_new[:, :2]).max())
    return {"gap": gap, "‖E‖": size, "sin θ": sine, "bound": 2 * size / gap, "u1": U_new[:, 1]}


# %%
between = 1 - np.geomspace(0.8, 0.004, 25)
swings = pd.DataFrame([disturb(w) for w in between])
assert (swings["sin θ"] <= swings["bound"]).all()
swings.drop(columns="u1").set_index(between.round(3))[::6].rename_axis(columns="w").round(3)

# %% alt="Left: on logarithmic axes, the true error rises parallel to the Davis-Kahan bound and below it as the gap closes, until it levels off at 1. Right: the noisy eigenvector has two clean levels at a wide gap, two blurred ones at a narrow gap, and none at a tiny gap." tags=["hide-input", "slide"] slide="The error grows as the eigengap closes" caption="The noise stays the same while two groups dissolve. The error grows as one over the eigengap, until the eigenvector (right) is all noise."
fig, axs = plt.subplot_mosaic("AB;AC;AD", figsize=(8.5, 4), width_ratios=[1.2, 1])
axs["A"].loglog(swings["gap"], swings["bound"], "--", color="0.2", label=r"bound $2\|E\|/\delta$")
axs["A"].loglog(swings["gap"], swings["sin θ"], ".-", color="0.2", label=r"true $\sin\theta$")
axs["A"].axhline(1, color="0.8", lw=1, zorder=0)
axs["A"].set(xlabel="eigengap δ, closing to the right", ylabel="error", xlim=(1, 0.0015))
axs["A"].legend()
for name, row in zip("BCD", [0, 12, 24], strict=True):
    gap, u1 = swings["gap"][row], swings["u1"][row]
    for j in [0, 1]:
        members = np.flatnonzero(group == j)
        axs[name].scatter(members, u1[members] * np.sign(u1[:50].sum()), s=8, label=f"group {j}")
    axs[name].set(title=f"δ = {gap:.3f}", ylabel="noisy $u_1$", ylim=(-0.32, 0.32))
    axs[name].tick_params(labelbottom=name == "D")
axs["D"].set_xlabel("node")
fig.legend(*axs["D"].get_legend_handles_labels(), loc="outside lower right", ncols=2, markerscale=2)
plt.show()

# %% [markdown]
# The noise does not grow, yet the error grows as $1/\delta$, a few times below the bound. Once
# the gap is well under $\lVert E \rVert$, the eigenvector is all noise. The bound has passed 1 by then,
# and says nothing.
#
# This is the step that Chapter 4 left unproved. Take $k$ groups, each of them connected. The clean graph
# has all edges between groups removed, so that in its embedding each group lies along a ray of its own.
# Putting those edges back is the noise. The clean graph has $k$ zero eigenvalues, and its gap is the
# least $\mu_1$ of any one group, which by Cheeger's inequality is large if no group has a bottleneck.
# So **spectral clustering works when the links between groups are weak, and no group has a weak link
# inside it**. A small angle limits only the total error, so a few cases may still be misplaced.
#
# ## The graph's spectrum tends to that of the shape
#
# Data often lie near a smooth curve or surface, or its like in more dimensions: a **manifold**. A
# manifold has vibrations of its own, as a bell does. They come from its **Laplace–Beltrami operator**,
# which takes a function and adds up its second derivatives along the manifold, with a minus sign. An
# **eigenfunction** is one that the operator only multiplies by a number, its eigenvalue. On a circle,
# $\cos jx$ is one, with the eigenvalue $j^2$. We call a manifold's eigenvalues
# $0 = \nu_0 \le \nu_1 \le \dots$
#
# Why should a graph know about them? $L_\text{rw} f = f - P f$ is the value at a point minus the average
# around it. With the kernel $\exp(-d^2/\varepsilon)$, a step has variance $\varepsilon/2$ in each
# direction. Average a Taylor series over such steps. The slopes cancel, and the second derivatives
# remain, with the factor $\frac12 \cdot \frac\varepsilon2$. On a line, for example,
#
# $$
# L_\text{rw} f \approx -\frac{\varepsilon}{4} f'' .
# $$
#
# **Theorem (convergence).** Draw $n$ points independently and uniformly from a smooth, compact,
# connected manifold of dimension $p$, without boundary. Join them with the kernel
# $\exp(-d^2/\varepsilon)$. Let $n$ grow and $\varepsilon$ shrink to 0, so slowly that
# $n\, \varepsilon^{p/2 + 2} / \ln n \to \infty$. Then for each fixed $\ell$, in probability,
#
# $$
# \frac{4 \mu_\ell}{\varepsilon} \to \nu_\ell .
# $$
#
# Compact and without boundary means of finite size and with no rim, like a sphere. "In probability"
# means that the chance of missing the limit by any fixed amount tends to zero.
#
# We quote the theorem from Cheng and Wu (2022), who also show that the eigenvectors converge. If the sampling is
# uneven, the same limit needs $\alpha = 1$, as on the circle of [Chapter 6](06_diffusion_maps.ipynb).
# Using the eigenvectors of $L_\text{rw}$ as coordinates is the method of **Laplacian eigenmaps**. It is
# the diffusion map with $\alpha = 0$, less the weights $\lambda_\ell^t$.
#
# A sphere of radius 1 makes a good test. Its eigenvalues are $j(j + 1)$ for $j = 0, 1, 2, \dots$, each
# $2j + 1$ times: after the zero come three 2s, five 6s and seven 12s. We compare these fifteen with the
# graph's $4\mu_\ell/\varepsilon$, and take the mean relative error.

# %%
exact = np.repeat([2, 6, 12], [3, 5, 7])
sphere = np.random.default_rng(0).normal(size=(2400, 3))
sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)


# %%
def scaled_spectrum(points, epsilon):
    kernel = np.exp(-cdist(points, points, "sqeuclidean") / epsilon)
    return 4 * laplacian_eigenpairs(kernel, 16, "symmetric")[0][1:] / epsilon


def error(spectrum):
    return np.mean(abs(spectrum / exact - 1))


# %% [markdown]
# With $p = 2$ the choice $\varepsilon = \frac12 n^{-1/4}$ shrinks slowly enough. As a control we add points
# that are not random, but spread as evenly as a sunflower's seeds. They can afford a far narrower kernel.

# %%
height, turn = np.linspace(-1, 1, 4801)[1::2], np.arange(2400) * np.pi * (3 - np.sqrt(5))
radius = np.sqrt(1 - height**2)
sunflower = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height])

# %%
sizes = [150, 600, 2400]
spectra = {f"{n} random": scaled_spectrum(sphere[:n], n**-0.25 / 2) for n in sizes}
spectra["2400 even"] = scaled_spectrum(sunflower, 0.01)
errors = [error(spectrum) for spectrum in spectra.values()]
assert (np.diff(errors) < 0).all() and errors[-1] < 0.02
for name, spectrum in spectra.items():
    means = "  ".join(f"{spectrum[exact == nu].mean():4.1f} for {nu}" for nu in [2, 6, 12])
    print(f"{name:>11}:  {means}   mean error {error(spectrum):.0%}")

# %% alt="Left: the scaled eigenvalues of three random samples of a sphere approach steps at 2, 6 and 12 as the sample grows, and those of evenly spread points lie on the steps. Right: the error against epsilon is a valley for each sample size, and the larger sample has a deeper valley at a smaller epsilon." tags=["hide-input", "slide"] slide="A graph on a sphere finds the sphere's eigenvalues" caption="Left: the graph's scaled eigenvalues tend to those of the sphere's own vibrations, 2, 6 and 12. Right: a larger sample does best with a narrower kernel."
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.9), gridspec_kw={"wspace": 0.08})
index, epsilons = np.arange(1, 16), np.geomspace(0.01, 0.64, 7)
left.hlines(exact, index - 0.5, index + 0.5, color="0.2", label="the sphere's own")
for (name, spectrum), marker in zip(spectra.items(), "^sox", strict=True):
    left.plot(index, spectrum, marker, markersize=5, label=name)
for n, marker in zip(sizes, "^so", strict=True):
    misses = [100 * error(scaled_spectrum(sphere[:n], value)) for value in epsilons]
    right.semilogx(epsilons, misses, marker=marker, markersize=5)
left.set(
    xlabel=r"index $\ell$", ylabel=r"scaled eigenvalue $4\mu_\ell/\varepsilon$", xticks=index[::2]
)
right.set(xlabel="bandwidth ε", ylabel="mean error, per cent", ylim=(0, 105))
fig.legend(loc="outside lower center", ncols=5, columnspacing=1, handletextpad=0.3)
plt.show()

# %% [markdown]
# On the left, the steps of three, five and seven emerge. The even points all but hit them, which confirms
# the factor $4/\varepsilon$. Random points get there slowly, and the higher steps settle last.
#
# On the right is the reason for the theorem's "so slowly". A wide kernel blurs the waves, however many
# points we have. A narrow one leaves each point too few neighbours to average out the chance of the
# draw. More data moves the best $\varepsilon$ down, but only gradually.
#
# ## The gap also sets the solver's speed
#
# `eigh` finds all $n$ eigenvectors, in about $n^3$ operations. For a large, sparse graph we want only a
# few, and all that we can afford is to multiply vectors by the matrix. That is enough, because
# multiplying again and again makes the eigenvector with the largest eigenvalue outgrow the rest. This
# is **power iteration**.
#
# We want the *smallest* eigenvalues, so we turn the spectrum over. The matrix $I - L_\text{sym}/2$ has
# the same eigenvectors, with eigenvalues $1 - \mu_\ell/2$. They lie between 0 and 1, since no $\mu_\ell$
# exceeds 2. The winner would be $u_0$, which we know already. So we subtract it, which is called
# **deflation**:
#
# $$
# M = I - \tfrac12 L_\text{sym} - u_0 u_0^\top .
# $$


# %%
def multiplier(K):
    L_sym, u0 = laplacian(K, "symmetric"), np.sqrt(K.sum(axis=1) / K.sum())
    return lambda x: x - L_sym @ x / 2 - u0 * (u0 @ x)  # M x, without ever forming M


def power_iteration(times_M, x):
    while True:
        x = x / np.linalg.norm(x)
        yield x
        x = times_M(x)


# %% [markdown]
# Power iteration throws away every vector but the last. The **Lanczos method** keeps them all. The
# vectors $x, Mx, \dots, M^t x$ span a **Krylov space**, and we can look for the best vector anywhere in
# it. To do so we keep an orthonormal basis $Q$ of that space. Then $Q^\top M Q$ is a small matrix, and
# its top eigenvector says which combination has the highest Rayleigh quotient $x^\top M x / x^\top x$.


# %%
def lanczos(times_M, x):
    Q, MQ = np.empty((2, len(x), 0))
    while True:
        for _ in range(2):  # the second pass removes what rounding left
            x = x - Q @ (Q.T @ x)
        Q = np.column_stack([Q, x / np.linalg.norm(x)])
        x = times_M(Q[:, -1])
        MQ = np.column_stack([MQ, x])
        yield Q @ np.linalg.eigh(Q.T @ MQ)[1][:, -1], Q


# %% [markdown]
# Both functions yield one estimate for each multiplication, for as long as we ask. (In exact
# arithmetic, a new vector is already perpendicular to all but the last two columns of $Q$. Library
# solvers build on that, and restart when $Q$ grows large. SciPy's `eigsh` is one of them.)
#
# How fast are they? The two largest eigenvalues of $M$ have the ratio $1 + g$, where
#
# $$
# g = \frac{\mu_2 - \mu_1}{2 - \mu_2}
# $$
#
# is the eigengap after $\mu_1$, relative to the room for the rest of the spectrum.
#
# **Theorem (speed).** Let $\mu_1 < \mu_2 < 2$, and let the start make an angle $\theta_0$ with $u_1$
# that is not a right angle. After $t$ multiplications, in exact arithmetic, let $\theta_t$ be the angle
# from $u_1$ to the power iterate, or to the Krylov space. Then
#
# $$
# \begin{aligned}
# \text{power:} && \tan\theta_t &\le \frac{\tan\theta_0}{(1 + g)^t} , \\
# \text{Krylov:} && \tan\theta_t &\le \frac{\tan\theta_0}{T_t(1 + 2g)} .
# \end{aligned}
# $$
#
# Here $T_t$ is the **Chebyshev polynomial** of degree $t$. It stays within $\pm 1$ between $-1$ and 1,
# and beyond 1 it shoots up: $T_t(z) = \cosh(t \operatorname{arcosh} z)$.
#
# *Proof.* The tangent is the length of the part perpendicular to $u_1$, over that of the part along it.
# Each multiplication favours $u_1$ over every other eigenvector by at least $1 + g$, which gives the
# first line. The Krylov space holds $h(M)\,x$ for *every* polynomial $h$ of degree up to $t$. Take
# $h(z) = T_t(2z/z_2 - 1)$, where $z_2 = 1 - \mu_2/2$. It multiplies the part along $u_1$ by
# $T_t(1 + 2g)$, and lengthens no other. $\blacksquare$
#
# For a small $g$, the two denominators grow like $e^{tg}$ and $e^{2t\sqrt g}$. We test this on
# nearest-neighbour graphs of points in a strip, where more points mean a smaller gap. Each method runs
# until its tangent is under a millionth.


# %%
def tangent(u, Q):
    """The tangent of the angle from u to the span of the orthonormal columns of Q."""
    inside = Q @ (Q.T @ u)
    return np.linalg.norm(u - inside) / np.linalg.norm(inside)


# %% [markdown]
# `race` builds a graph of $n$ nodes and takes the true $u_1$ from `eigh`. For each $t$ it records the
# tangent from $u_1$ to the power iterate, to Lanczos's estimate, and to the Krylov space. (Lanczos
# needs one more multiplication to make its pick, which we do not count.)


# %%
def race(n):
    rng = np.random.default_rng(0)
    points, start = rng.uniform(size=(n, 2)) * [3, 1], rng.normal(size=n)
    graph = neighbor_graph(cdist(points, points), 15)
    mu, U = np.linalg.eigh(laplacian(graph, "symmetric").toarray())
    run = {"g": (mu[2] - mu[1]) / (2 - mu[2]), "power": [], "Lanczos": [], "Krylov": []}
    for x in power_iteration(multiplier(graph), start):
        run["power"].append(tangent(U[:, 1], x[:, None]))
        if run["power"][-1] < 1e-6:
            break
    for x, Q in lanczos(multiplier(graph), start):
        run["Lanczos"].append(tangent(U[:, 1], x[:, None]))
        run["Krylov"].append(tangent(U[:, 1], Q))
        if run["Lanczos"][-1] < 1e-6:
            return run


# %% [markdown]
# `bound` gives the right-hand sides of the theorem, for $t = 0, 1, 2, \dots$


# %%
def bound(run, method, length):
    t, g = np.arange(length), run["g"]
    gain = (1 + g) ** t if method == "power" else np.cosh(t * np.arccosh(1 + 2 * g))
    return run[method][0] / gain


# %% [markdown] tags=["slide"] slide="Question: what does a smaller gap cost?" answer="About sixteen times as many for power iteration, and four times for Lanczos. Their work grows as one over the gap, and as the square root of that."
# **Power iteration** multiplies a vector by a matrix again and again, and keeps the last result.
# **Lanczos** takes the best combination of all the results. **Predict:** if the eigengap shrinks
# sixteenfold, how many times more multiplications does each need?

# %%
runs = {n: race(n) for n in [100, 200, 400, 800, 1600]}
for n, run in runs.items():
    for method in ["power", "Krylov"]:
        limit = bound(run, method, len(run[method]))
        assert (run[method] <= limit * (1 + 1e-6)).all()
    power, fast = len(run["power"]) - 1, len(run["Lanczos"]) - 1
    print(f"n = {n:4}  g = {run['g']:.4f}  multiplications: power {power:4}, Lanczos {fast:3}")

# %% alt="Left: the error of power iteration falls slowly and that of Lanczos steeply, each under its bound. Right: on logarithmic axes, the multiplications needed grow as one over the gap for power iteration, and as one over its square root for Lanczos." tags=["hide-input", "slide"] slide="Lanczos takes the square root of the work" caption="Left: the errors, and bounds for the last result and for the best combination. Right: as the gap g closes, the work grows as 1/g or as 1/√g."
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.7), gridspec_kw={"wspace": 0.08})
run, gaps = runs[200], np.array([run["g"] for run in runs.values()])
for name, proved, color in zip(
    ["power", "Lanczos"], ["power", "Krylov"], plots.COLORS, strict=False
):
    left.semilogy(run[name], color=color, label=name)
    left.semilogy(bound(run, proved, 300), "--", color=color, lw=1, label=f"{proved} bound")
    steps = np.array([len(other[name]) - 1 for other in runs.values()])
    right.loglog(gaps, steps, "o", color=color, label=name)
    slope, law = (1, "$1/g$") if name == "power" else (0.5, r"$1/\sqrt{g}$")
    right.loglog(gaps, steps[2] * (gaps[2] / gaps) ** slope, ":", color=color, label=f"as {law}")
left.set(xlabel="multiplications", ylabel=r"error $\tan\theta$", xlim=(0, 300), title="200 nodes")
right.set(xlabel="relative gap g, closing to the right", ylabel="multiplications needed")
right.set(title="100 to 1,600 nodes", xlim=(0.1, 0.001), ylim=(10, 1e6))
left.set_ylim(1e-6, 30)
left.legend(loc="lower right")
right.legend(loc="upper left", ncols=2, columnspacing=1, handletextpad=0.3)
plt.show()

# %% [markdown]
# The work of power iteration grows as $1/g$, and that of Lanczos only as $1/\sqrt g$. The theorem
# speaks of the best vector in the Krylov space, which we could pick only if we knew $u_1$. The figure
# shows Lanczos's own pick, and here even that beats the bound. The bound must allow for eigenvalues
# anywhere below the gap, and these graphs have only a few close to it.
#
# So one number has two effects. When an eigengap is tiny, the eigenvectors on either side of it are slow
# to compute, *and* a little noise may mix them. If a solver struggles, ask first whether the
# eigenvector that it seeks means anything alone.
#
# ## Takeaways
#
# - The normalised cut is a Rayleigh quotient, and no centred vector has a lower one than $\mu_1$. The
#   best conductance lies between $\mu_1/2$ and $\sqrt{2\mu_1}$, and the sweep cut lands there too. On a
#   long graph that can still be far from the best.
# - Noise $E$ turns the span of the lowest $k$ eigenvectors by at most $2\lVert E \rVert / \delta$ in
#   sine. The same eigengap $\delta$ decides how fast a solver finds them.
# - On an evenly sampled manifold, the scaled spectrum of the graph tends to that of the manifold, if the
#   bandwidth shrinks slowly as the sample grows.
#
# ## Exercises

# %% [markdown] tags=["exercise", "cited"]
# ### Exercise 14.1: What one eigenvalue promises
#
# The two largest eigenvalues of a graph's $P$ are 1 and 0.98. Between which two numbers must its
# Cheeger constant lie? Give them as a list. A colleague reports a cut of conductance 0.005. What do you
# tell them?

# %% tags=["solution"]
# BEGIN SOLUTION
mu_1 = 1 - 0.98
limits = [mu_1 / 2, np.sqrt(2 * mu_1)]
# END SOLUTION

# %%
check("14.1", limits)

# %% [markdown] tags=["solution"]
# It lies between one hundredth and one fifth. No cut can go below the lower limit, so your colleague
# has made a slip, perhaps by dividing by the volume of the larger side.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.2: Any low-energy vector will do
#
# The proof of the hard side never uses that $v_1$ is an eigenvector. The sweep cut of *any* centred
# $f \ne 0$ has a conductance of at most $\sqrt{2 R(f)}$. Write `guarantee(K, f)`, which returns this
# limit for a vector `f` that is not constant, and need not be centred yet.
#
# Then try it on the crescents, with 10, 100 and 1,000 steps of `f = P @ f` from random heights, where
# `P = K / q[:, None]`. Must a solver converge before its vector is of use?


# %% tags=["solution"]
def guarantee(K, f):
    # BEGIN SOLUTION
    centred = f - np.average(f, weights=K.sum(axis=1))
    return np.sqrt(2 * rayleigh(K, centred))
    # END SOLUTION


# %%
check("14.2", guarantee)

# %% tags=["solution"]
for t in [10, 100, 1000]:
    f = np.linalg.matrix_power(K / q[:, None], t) @ noise
    swept = conductance(K, sweep(K, f))
    assert swept <= guarantee(K, f)
    print(f"{t:4} steps: sweep {swept:.4f}, guarantee {guarantee(K, f):.4f}")

# %% [markdown] tags=["solution"]
# Subtracting a constant changes neither the order of the nodes nor the energy, so we may centre `f`
# first, with the degrees as weights. Each step of the walk averages over neighbours, which with a
# Gaussian kernel lowers the Rayleigh quotient and so tightens the guarantee. A good cut needs only a
# vector of low energy, and that can come long before the eigenvector itself.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.3: One eigenvector, or their span
#
# Write `largest_sine(U, W)` with NumPy alone. Both arguments are $n \times k$ with orthonormal columns,
# and the result is $\sin\theta$ for their spans. It is the spectral norm of what is left of `U` after
# you subtract its projection onto the span of `W`.
#
# Then take three groups of 30 nodes, with weight 1 within and a fifth of that between, and add two
# different small, symmetric jitters. Compare the two graphs' $u_1$ alone, and then their lowest three
# eigenvectors together. Predict both results first, and try several pairs of jitters.


# %% tags=["solution"]
def largest_sine(U, W):
    # BEGIN SOLUTION
    return np.linalg.norm(U - W @ (W.T @ U), 2)
    # END SOLUTION


# %%
check("14.3", largest_sine)

# %% tags=["solution"]
three = 0.2 + 0.8 * np.kron(np.eye(3), np.ones((30, 30)))
sines = []
for pair in np.random.default_rng(0).uniform(-0.05, 0.05, (20, 2, 90, 90)):
    U, W = (laplacian_eigenpairs(three + J + J.T, 3, "symmetric")[1] for J in pair)
    sines.append([largest_sine(U[:, [1]], W[:, [1]]), largest_sine(U, W)])
alone, together = np.mean(sines, axis=0)
print(f"mean sine over 20 trials: u1 alone {alone:.2f}, all three {together:.2f}")

# %% [markdown] tags=["solution"]
# The three groups are alike, so the clean graph has $\mu_1 = \mu_2$. With no gap between them, the
# noise alone decides which direction in their plane is $u_1$, and two jitters agree on it only by luck.
# The gap after $\mu_2$ is wide, so the span of all three hardly moves, and neither do the clusters.
# Never give a meaning to one eigenvector whose eigenvalue has a close neighbour.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.4: Several eigenvectors at once
#
# Clustering needs $k$ eigenvectors. Write `block_power(M, start, t)`, where `start` is $n \times k$ and
# $t \ge 1$. Return an $n \times k$ matrix with orthonormal columns that span the same space as $M^t$
# times `start`. It must work for hundreds of steps. `np.linalg.qr` makes columns orthonormal.
#
# Which gap sets its speed?


# %% tags=["solution"]
def block_power(M, start, t):
    # BEGIN SOLUTION
    Q = start
    for _ in range(t):
        Q = np.linalg.qr(M @ Q)[0]
    return Q
    # END SOLUTION


# %%
check("14.4", block_power)

# %% [markdown] tags=["solution"]
# Left alone, every column would turn towards the top eigenvector, until rounding erased the differences
# between them. Making them orthonormal at each step keeps them apart and leaves their span as it is.
# The span converges at a rate set by the ratio of the $k$-th largest eigenvalue of $M$ to the next.
# Gaps among the first $k$ do not matter, just as in the Davis–Kahan theorem. The method is called
# **subspace iteration**.

# %% [markdown]
# ## Quiz

# %% [markdown] tags=["quiz", "slide"] slide="Question: a tiny eigenvalue"
# **1.** A graph of data has a tiny second eigenvalue $\mu_1$. Must it have a cut of low conductance?
# Must the data have two groups?

# %% [markdown] tags=["solution"]
# It has a cut of conductance at most $\sqrt{2\mu_1}$. But so has a long, even ring, which can be cut
# equally well anywhere. Two clear groups also need $\mu_2$ to be far above $\mu_1$, so that neither
# side has a cheap cut of its own.

# %% [markdown] tags=["quiz", "cited"]
# **2.** The lowest eigenvalues of $L_\text{sym}$ are 0, 0.001, 0.002 and 0.4, and you expect noise of
# spectral norm 0.01. Which can you trust: the split in two by $u_1$, or the embedding for three clusters?

# %% [markdown] tags=["solution"]
# The embedding for three. Its eigengap is about forty times the noise, so the sine is at most about one
# twentieth. The gap after $\mu_1$ is a tenth of the noise, and the theorem promises nothing. That does not
# prove that $u_1$ will move: the bound is for the worst noise of that size.

# %% [markdown] tags=["quiz"]
# **3.** You keep $\varepsilon$ fixed and collect ever more points from the sphere. Do the scaled
# eigenvalues tend to 2, 6 and 12?

# %% [markdown] tags=["solution"]
# No. They settle down, but at the eigenvalues of an average over a kernel of that width. More points
# remove the error of sampling, and only a smaller $\varepsilon$ removes the blur. In the figure, the three
# curves of error meet at large $\varepsilon$.

# %% [markdown]
# ## Sources
#
# Full references are in the [bibliography](../book/bibliography.md).
#
# - Shi and Malik (2000): the normalised cut as a Rayleigh quotient. Meilă and Shi (2001): its meaning
#   for a walker.
# - Cheeger (1970): the inequality, for manifolds. Chung (1997), Chapter 2: both sides, for graphs.
# - Guattery and Miller (1998): graphs on which spectral cuts fail. Kwok and colleagues (2013): a better
#   guarantee for the sweep when a later eigenvalue is large.
# - Davis and Kahan (1970): the $\sin\theta$ theorem, with a gap between the eigenvalues of the two
#   matrices. Yu, Wang and Samworth (2015): forms that, like ours, need only the clean matrix's gap. Von
#   Luxburg (2007), Section 7: its use for clustering.
# - Belkin and Niyogi (2003): Laplacian eigenmaps. Cheng and Wu (2022): the convergence of the spectrum.
# - Lanczos (1950): the method. Saad (2011), Chapters 4 to 6: power iteration, subspace iteration and the
#   bound for Krylov spaces.
