# %% [markdown]
# # 2. The graph Laplacian
#
# [Chapter 1](01_points_to_graph.ipynb) left us with a graph whose groups do not come apart by
# themselves. **Where should we cut it?** We cannot try every way: a thousand nodes can be split in two
# in more ways than there are atoms in the visible universe.
#
# Instead, imagine that every edge is a spring, and shake the graph. Tightly joined nodes move
# together, and the slowest wobble is the one in which two loosely joined parts swing against each
# other. That wobble is an eigenvector, and a computer finds it in a moment.

# %% tags=["hide-input"]
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from helpers import gaussian_kernel, laplacian, laplacian_eigenpairs, make_toy, plots
from helpers.course import check

plots.use_style()


# %% alt="A graph of two interlocking crescents with a few weak edges between them. Coloured by one eigenvector, one crescent is red and the other blue." tags=["hide-input", "slide"] slide="One eigenvector finds the weak link" caption="Let each edge be a spring, and shake the graph. The slowest wobble is an eigenvector, with one entry for each node. Its sign tells the crescents apart."
def paint(points, values, ax, size=22):
    """Colour the points by one value each: red above zero, blue below."""
    top = np.abs(values).max()
    style = {"cmap": "RdBu_r", "edgecolors": "0.4", "linewidths": 0.3}
    return ax.scatter(*points.T, c=values, s=size, vmin=-top, vmax=top, **style)


moons = make_moons(200, noise=0.08, random_state=0)[0]
K_moons = gaussian_kernel(cdist(moons, moons), 0.13)
fig, ax = plt.subplots(figsize=(7.5, 3.7))
plots.plot_graph(moons, K_moons, size=1, ax=ax)
wobble = laplacian_eigenpairs(K_moons, 2)[1][:, 1]
fig.colorbar(paint(moons, wobble, ax), label="entry of the eigenvector")
plt.show()

# %% [markdown]
# The eigenvector has one entry for each node. It is positive on one crescent and negative on the
# other, although it was told nothing about crescents.
#
# After this chapter, which takes about 50 minutes, you will be able to
#
# - build the Laplacian $L$ and read $f^\top L f$ as the energy of springs;
# - count the components of a graph from the eigenvalues of $L$;
# - explain why an eigenvector finds a good cut, and recognise when it finds a useless one.
#
# ## The Laplacian measures the energy of springs
#
# Start with a graph that is small enough to check by hand: two triangles with edges of weight 1,
# joined by a bridge of weight 0.2.

# %% tags=["given"]
K_six = np.zeros((6, 6))
for i, j in [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)]:
    K_six[i, j] = K_six[j, i] = 1
K_six[2, 3] = K_six[3, 2] = 0.2

# %% [markdown]
# Give each node $i$ a number $f_i$, and picture it as a height: the node is a bead that slides on a
# vertical rod. Each edge is a spring of stiffness $K_{ij}$ that pulls its two beads towards the same
# height. Below are three `choices` of $f$. **Predict:** which takes the most effort to hold in place?

# %% alt="The graph of two triangles, with three sets of values on its nodes: all equal; high on one triangle and low on the other; and alternating within the triangles." tags=["hide-input"]
choices = {
    "level": np.array([1, 1, 1, 1, 1, 1]),
    "step at the bridge": np.array([1, 1, 1, -1, -1, -1]),
    "zigzag": np.array([1, -1, 1, 1, -1, 1]),
}
layout = np.array([[-2, 1], [-2, -1], [-0.7, 0], [0.7, 0], [2, 1], [2, -1]])
fig, panels = plt.subplots(1, 3, figsize=(9, 2.2))
for ax, (name, f) in zip(panels, choices.items(), strict=True):
    for i, j in np.argwhere(np.triu(K_six)):
        ax.plot(*layout[[i, j]].T, color="0.4", linewidth=4 * K_six[i, j], zorder=0)
    beads = paint(layout, f, ax, size=380)
    for i, place in enumerate(layout):
        ax.text(*place, i, color="white", ha="center", va="center")
    ax.set(title=name, aspect="equal", xlim=(-2.6, 2.6), ylim=(-1.5, 1.5))
    ax.axis("off")
fig.colorbar(beads, label="height f", ticks=[-1, 0, 1], shrink=0.8)
plt.show()

# %% [markdown]
# A spring stores energy in proportion to its stiffness and to the square of its stretch. So we
# define the **energy** of $f$ by adding up $K_{ij}(f_i - f_j)^2$ over the edges. (A physicist would
# halve it.) In a sum over all $i$ and $j$ every edge turns up twice, hence the division by 2.


# %%
def energy(K, f):
    return np.sum(K * (f[:, None] - f) ** 2) / 2


for name, f in choices.items():
    print(f"{name}: {energy(K_six, f):.1f}")

# %% [markdown]
# Level beads stretch nothing. The step stretches only the soft bridge, at a cost of
# $0.2 \times 2^2 = 0.8$. The zigzag stretches four stiff springs. **Low energy means that $f$ jumps
# only across weak edges**, which is just what we want from the labels of a clustering.
#
# One matrix holds all these energies. Put the degrees $q_i = \sum_j K_{ij}$ on the diagonal of the
# **degree matrix** $D$, and subtract $K$.

# %% [markdown] tags=["slide"] slide="The Laplacian measures the energy of springs" caption="This **energy** is low when $f$ jumps only across weak edges. The **spectrum** of $L$ is its eigenvalues $0 = \\mu_0 \\le \\mu_1 \\le \\dots$, the energies of its eigenvectors $v_0, v_1, \\dots$"
# The **graph Laplacian** is $L = D - K$: the diagonal matrix of degrees, minus the weights.
#
# **Theorem (energy).** If $K$ is symmetric, then for every vector $f$,
#
# $$
# f^\top L f = \frac12 \sum_{i,j} K_{ij}\,(f_i - f_j)^2 .
# $$

# %% [markdown]
# *Proof.* Expand the square. Summing $K_{ij} f_i^2$ over $j$ gives $q_i f_i^2$. By symmetry, the
# terms $K_{ij} f_j^2$ add up to the same total. So the right-hand side is
#
# $$
# \sum_i q_i f_i^2 - \sum_{i,j} K_{ij} f_i f_j,
# $$
#
# which is $f^\top D f - f^\top K f$. $\blacksquare$

# %%
L_six = np.diag(K_six.sum(axis=1)) - K_six
pd.DataFrame(L_six).round(1)

# %% [markdown]
# The degrees are on the diagonal, the negated weights are off it, and every row adds up to zero.
# Entry $i$ of $Lf$ is $\sum_j K_{ij}(f_i - f_j)$, the net downward pull of the springs on bead $i$.
#
# Now test the theorem on something bigger: the toy set with $\sigma = 0.4$, and random heights.

# %% tags=["given"]
X, y = make_toy()
K = gaussian_kernel(cdist(X, X), sigma=0.4)
L = laplacian(K)
print(f"the helper gives D - K: {np.allclose(L, np.diag(K.sum(axis=1)) - K)}")

# %%
f = np.random.default_rng(0).normal(size=len(X))
print(f"from the matrix:  {f @ L @ f:.2f}")
print(f"spring by spring: {energy(K, f):.2f}")

# %% [markdown]
# The two sides agree. Here is that Laplacian as an image, with every fifth point on the left so that
# each entry gets a pixel.

# %% alt="The toy set's Laplacian as an image: a red diagonal, and blue specks in four blocks along it. A close-up of the first 40 rows shows single entries." tags=["hide-input"]
fig, panels = plt.subplots(1, 2, figsize=(9, 3.8))
parts = {"L, every fifth point": L[::5, ::5], "The top left corner of L": L[:40, :40]}
for ax, (title, part) in zip(panels, parts.items(), strict=True):
    scale = plt.matplotlib.colors.SymLogNorm(0.01, vmin=-50, vmax=50)
    image = ax.imshow(part, cmap="RdBu_r", norm=scale, interpolation="nearest")
    ax.set(title=title, xlabel="column", ylabel="row")
fig.colorbar(image, label="entry of L", ticks=[-1, -0.1, 0, 0.1, 1, 10], format="%g")
plt.show()

# %% [markdown]
# The colour scale is logarithmic on both sides of zero. Each blue speck is a spring, and the red entry
# on the diagonal balances all the springs in its row of the whole matrix.
#
# Three facts follow from the theorem.
#
# 1. **Self-loops do not matter to $L$.** A spring from a bead to itself is never stretched.
# 2. **Zero is always an eigenvalue.** The rows add up to zero, so $L\mathbf 1 = 0$, where
#    $\mathbf 1$ is the vector of ones.
# 3. **No eigenvalue is negative**, provided that no weight is. If $Lv = \mu v$ and $v$ has length 1,
#    then $\mu = v^\top L v$. *An eigenvalue is the energy of its eigenvector*, a sum of squares.
#
# Since $L$ is symmetric, it has $n$ real eigenvalues with perpendicular eigenvectors
# $v_0, v_1, \dots$, which we scale to length 1. The list of eigenvalues is called the **spectrum**,
# and gives spectral clustering its name. We number it upwards from zero:
#
# $$
# 0 = \mu_0 \le \mu_1 \le \dots \le \mu_{n-1}.
# $$
#
# ## The spectrum notices when a graph breaks
#
# **Predict:** if we weaken the bridge until it breaks, what happens to the spectrum? We compute it
# with `eigh`, NumPy's solver for symmetric matrices. Unlike the general `eig`, it guarantees real,
# sorted eigenvalues and perpendicular eigenvectors.


# %%
def with_bridge(weight):
    """Return the Laplacian of the two triangles, with a bridge of this weight."""
    K = K_six.copy()
    K[2, 3] = K[3, 2] = weight
    return np.diag(K.sum(axis=1)) - K


# %%
spectra = {w: np.linalg.eigh(with_bridge(w))[0] for w in [1, 0.2, 0.02, 0]}
table = pd.DataFrame(spectra, index=[f"μ{j}" for j in range(6)]).T
table.rename_axis(columns="bridge").round(3) + 0  # adding 0 turns -0 into 0

# %% [markdown]
# Four eigenvalues stay at 3 or above, but $\mu_1$ sinks with the bridge and reaches zero when it
# breaks. Each triangle can then be lifted on its own without stretching anything.
#
# The **indicator** of a set of nodes is the vector that is 1 on the set and 0 elsewhere.

# %% [markdown] tags=["slide"] slide="Zero eigenvalues count the components" caption="The **indicator** of a set is 1 on it and 0 elsewhere. A piece that is *nearly* cut off gives an eigenvalue that is *nearly* zero. The step from one eigenvalue to the next is an **eigengap**."
# **Theorem (components).** Let $K$ be symmetric with no negative entry. Then the number of zero
# eigenvalues of $L$ equals the number of connected components. The eigenvectors for zero are the
# combinations of the components' indicators.

# %% [markdown]
# *Proof.* If $Lf = 0$, the energy of $f$ is zero. No term of the energy is negative, so every term is
# zero, and $f_i = f_j$ across every edge. Following edges from node to node, $f$ is constant on each
# component. Conversely, for such an $f$ no spring pulls, so $Lf = 0$. These vectors form a space with
# one dimension for each component. $\blacksquare$
#
# You will often read that "the first eigenvector of $L$ is constant". **That is guaranteed only for
# a connected graph.** With the bridge gone, any two heights will do:

# %%
for f in ([1] * 6, [1, 1, 1, 0, 0, 0], [5, 5, 5, -2, -2, -2], [1, 1, 0, 0, 0, 0]):
    print(f"L f = 0 for f = {f}: {np.allclose(with_bridge(0) @ f, 0)}")

# %% [markdown]
# Only the last vector, which splits a triangle, fails. For the eigenvalue zero, a solver may return
# *any* two perpendicular vectors that are level on each triangle, and another computer may return another
# two. What you can rely on is that nodes of one component get equal entries.
#
# The theorem needs its condition on the weights. A bridge of negative weight pushes its ends apart,
# and the argument collapses with the very first eigenvalue:

# %%
lowest = np.linalg.eigh(with_bridge(-0.2))[0][0]
print(f"lowest eigenvalue with a bridge of -0.2: {lowest:.3f}")

# %% [markdown]
# So do not use correlations, which can be negative, as weights without transforming them first.
#
# ## Low eigenvectors are the smoothest shapes on a graph
#
# What do the other eigenvectors mean? Take $v_0$ to be the constant vector, as we always may. Write
# a vector of length 1 as $f = \sum_\ell a_\ell v_\ell$, so that $\sum_\ell a_\ell^2 = 1$. Then
# $Lf = \sum_\ell a_\ell \mu_\ell v_\ell$, and as the $v_\ell$ are perpendicular, the energy $f^\top L f$ is
# $\sum_\ell a_\ell^2 \mu_\ell$: a weighted average of the eigenvalues. Now rule out the level shape, by
# asking that the entries of $f$ add up to zero. That makes $f$ perpendicular to $v_0$, so
# $a_0 = 0$, and the best that $f$ can do is to put all its weight on $\mu_1$:
#
# $$
# \mu_1 = \min_{\lVert f \rVert = 1,\ \sum_i f_i = 0} f^\top L f ,
# $$
#
# attained at $f = v_1$. In the same way $v_2$ is the shape of least energy that is perpendicular to
# both, and so on. For a vector of any length, the quantity that we are minimising is
# $f^\top L f / f^\top f$, the **Rayleigh quotient**.
#
# On a chain of 30 beads, these shapes are familiar. An eigenvalue with its eigenvector is an
# **eigenpair**, and from here on we get them from `laplacian_eigenpairs`. It takes $K$, solves the same
# symmetric problem, and fixes the arbitrary sign of each eigenvector.

# %%
chain = np.eye(30, k=1) + np.eye(30, k=-1)
mu, V = laplacian_eigenpairs(chain)  # the eigenvectors are the columns of V
print(f"the same as eigh: {np.allclose(mu, np.linalg.eigh(laplacian(chain))[0])}")

# %% alt="Four eigenvectors of a chain of 30 nodes: a constant, half a cosine wave, a whole wave, and a rapid oscillation. The eigenvalue grows with the number of waves." tags=["hide-input"]
fig, panels = plt.subplots(1, 4, figsize=(9, 2.3), sharey=True)
for ax, j in zip(panels, [0, 1, 2, 10], strict=True):
    ax.axhline(0, color="0.8")
    ax.plot(V[:, j], "o-", color="0.2", markersize=3, linewidth=1)
    ax.set(title=f"$v_{{{j}}}$, energy {mu[j]:.3f}", xlabel="node")
panels[0].set_ylabel("height")
plt.show()

# %% [markdown]
# They are cosine waves, the vibrations of a string with free ends. The higher the eigenvalue, the
# faster the wiggle. Notice that $v_1$ changes sign exactly once, in the middle, where you would cut
# the chain to get two equal parts. That is no accident.
#
# ## The Fiedler vector is a relaxed cut
#
# Split the nodes into two sets $A$ and $B$. The **cut** is the total weight of the edges that we
# sever:
#
# $$
# \operatorname{cut}(A, B) = \sum_{i \in A,\ j \in B} K_{ij}.
# $$
#
# The smallest cut often just snips off one node, which has few edges to lose. To favour two
# substantial parts, we divide by their numbers of nodes, $|A|$ and $|B|$. This gives the **ratio
# cut**:
#
# $$
# \begin{aligned}
# &\operatorname{RatioCut}(A, B) \\
# &\quad = \operatorname{cut}(A, B) \left( \frac{1}{|A|} + \frac{1}{|B|} \right).
# \end{aligned}
# $$


# %%
def ratio_cut(K, in_A):
    cut = K[in_A][:, ~in_A].sum()
    return cut * (1 / in_A.sum() + 1 / (~in_A).sum())


# %% [markdown]
# Six nodes can be split in only 31 ways, so for once we can try them all.

# %%
others = product([False, True], repeat=5)  # node 0 is always in A
splits = [np.array([True, *rest]) for rest in others if not all(rest)]
best = min(splits, key=lambda in_A: ratio_cut(K_six, in_A))
print(f"best: A = {np.flatnonzero(best)}, ratio cut {ratio_cut(K_six, best):.4f}")

# %% [markdown]
# The best split cuts the bridge. To find it *without* trying them all, we write a split as a set of
# heights, with one level for $A$ and another for $B$:
#
# $$
# f_i = \begin{cases}
# \phantom{-}\sqrt{|B| / (n\,|A|)} & \text{for } i \in A, \\
# -\sqrt{|A| / (n\,|B|)} & \text{for } i \in B .
# \end{cases}
# $$
#
# These two levels are chosen so that $\sum_i f_i = 0$ and $\lVert f \rVert = 1$. Only the severed
# edges are stretched, each by the difference between the levels, whose square is
#
# $$
# \begin{aligned}
# \frac1n \left( \frac{|B|}{|A|} + 2 + \frac{|A|}{|B|} \right)
# &= \frac{(|A| + |B|)^2}{n\,|A|\,|B|} \\
# &= \frac{1}{|A|} + \frac{1}{|B|}.
# \end{aligned}
# $$
#
# So **the energy of this $f$ is exactly the ratio cut**. Check it on a lopsided split:

# %%
in_A = np.array([True, True, False, False, False, False])
f = np.where(in_A, np.sqrt(4 / (6 * 2)), -np.sqrt(2 / (6 * 4)))
print(f"sum zero: {np.isclose(f.sum(), 0)}; length {np.linalg.norm(f):.1f}")
print(f"energy {f @ L_six @ f:.4f}; ratio cut {ratio_cut(K_six, in_A):.4f}")

# %% [markdown]
# Finding the best split thus means minimising the energy over vectors that have sum zero, length 1
# and *only two different values*. It is the last demand that makes the problem hard. So drop it.
# Dropping a constraint is called **relaxing** a problem, and the relaxed problem is the one that we
# solved in the previous section. Its answer is $v_1$, known as the **Fiedler vector**, and $\mu_1$ is
# called the graph's **algebraic connectivity**. A minimum over more vectors can only be lower, which
# proves the following.

# %% [markdown] tags=["slide"] slide="The Fiedler vector is a relaxed cut" caption="The **cut** is the weight of the edges between $A$ and $B$. **Relaxed** means that $v_1$ may take any values, where a split takes two."
# **Theorem (relaxed cut).** If $K$ is symmetric with no negative entry, the **ratio cut** of every
# split is at least $\mu_1$:
#
# $$
# \mu_1 \le \operatorname{cut}(A, B) \left( \frac{1}{|A|} + \frac{1}{|B|} \right).
# $$
#
# To get a split back from the **Fiedler vector** $v_1$, put the nodes with positive entries in $A$,
# and the rest in $B$.

# %%
mu, V = laplacian_eigenpairs(K_six)
print(f"Fiedler vector: {V[:, 1].round(2)}")
print(f"μ1 = {mu[1]:.4f} ≤ {ratio_cut(K_six, V[:, 1] > 0):.4f} = ratio cut of its signs")

# %% [markdown]
# The Fiedler vector very nearly has two levels. It gains a little by letting nodes 2 and 3 sag
# towards each other, which no true split may do. Its signs give the best split, as they gave the two
# crescents at the top of this chapter.
#
# ### The signs can miss the best cut (optional)
#
# The theorem is a lower bound. It does not promise that the signs give a good split. Take a ladder,
# and remove the rungs from its left half.

# %%
rail = np.eye(10, k=1) + np.eye(10, k=-1)
rungs = np.diag(np.arange(10) >= 5)
ladder = np.block([[rail, rungs], [rungs, rail]])
mu, V = laplacian_eigenpairs(ladder, 2)

# %% alt="A ladder with rungs only in its right half, coloured by the Fiedler vector and marked with its signs. The lower rail has one sign and the upper rail the other, so the signs cut all five rungs." tags=["hide-input"]
places = np.column_stack([np.tile(np.arange(10), 2), np.repeat([0, 1.5], 10)])
fig, ax = plt.subplots(figsize=(7, 1.9))
plots.plot_graph(places, ladder, ax=ax)
fig.colorbar(paint(places, V[:, 1], ax, size=220), label="Fiedler vector")
for place, entry in zip(places, V[:, 1], strict=True):
    ink = "white" if abs(entry) > 0.25 else "black"
    ax.text(*place, "+" if entry > 0 else "−", color=ink, ha="center", va="center_baseline")
ax.axis("off")
plt.show()

# %%
print(f"lower bound μ1:          {mu[1]:.3f}")
print(f"split by signs:          {ratio_cut(ladder, V[:, 1] > 0):.3f}")
print(f"snip off one loose rail: {ratio_cut(ladder, np.arange(20) < 5):.3f}")

# %% [markdown]
# The slowest wobble swings the two loose rails against each other. It is almost zero along the
# rungs, so they cost it little. Rounding to signs turns those tiny differences into a full cut
# through every rung, which is several times worse than snipping one edge. Exercise 2.3 finds a
# better way to round, the sweep. [Chapter 14](14_why_it_works.ipynb) has Cheeger's inequality,
# which limits how bad a sweep can be when sets are measured by their degrees.
#
# ## Tiny eigenvalues show where the toy graph nearly breaks
#
# Real graphs seldom have exact components. But the bridge taught us what to look for: a piece that is
# *nearly* cut off gives an eigenvalue that is *nearly* zero. The toy set has four groups. **Predict:**
# how many tiny eigenvalues will it have?

# %%
mu, V = laplacian_eigenpairs(K)
for j in range(8):
    print(f"μ{j} = {mu[j]:.10f}")

# %% alt="Left: all thousand eigenvalues rise smoothly from zero to about forty. Right: the lowest twelve on a logarithmic scale; the first three lie far below the rest." tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3))
left.plot(mu, color="0.2")
left.set(title="The whole spectrum of L", xlabel="index", ylabel="eigenvalue")
plots.plot_spectrum(mu[:12], floor=1e-10, ax=right, title="The lowest twelve, on a log scale")
right.annotate("zero", (0, 1e-10), (8, -3), textcoords="offset points")
plt.show()

# %% [markdown]
# The whole spectrum tells us little; the information is at its very bottom. Exactly one eigenvalue
# is zero, so the graph is connected. (Chapter 1 counted four pieces because it ignored the light
# edges; $L$ ignores none.) Two more are tiny, and then comes a jump.
#
# The difference between one eigenvalue and the next is called an **eigengap**. The eigengap
# $\mu_3 - \mu_2$ is not the widest, but it is several hundred times $\mu_2$ itself, and such a *ratio* is
# what a logarithmic axis shows. When the lowest $k$ eigenvalues are dwarfed by the next, the graph is
# nearly in $k$ pieces. That holds here for up to *three* pieces, but not for four. The eigenvectors show
# which they are.

# %% alt="The toy set coloured by three eigenvectors. The first singles out the lower cloud, the second is zero except at one straggler, and the third varies slowly around the ring." tags=["hide-input", "slide"] slide="What the toy set's eigenvectors see" caption="The cheapest cuts come first: the lower cloud, then one straggler. Only $v_3$ follows the ring."
fig, panels = plt.subplots(1, 3, figsize=(9.4, 4.3), sharey=True)
for j, ax in enumerate(panels, start=1):
    plots.plot_points(X, size=0, ax=ax, title=f"$v_{j}$").set_ylim(-12.5, 17)
    dots = paint(X, V[:, j], ax, size=16)
    fig.colorbar(dots, location="bottom", label="entry", shrink=0.85, ticks=plt.MaxNLocator(3))
    ax.label_outer()
panels[1].annotate("point 360", X[360], (-9.5, -11.5), arrowprops={"arrowstyle": "->"})
plt.show()

# %% [markdown]
# The Fiedler vector $v_1$ separates group 0 from everything else. The next, $v_2$, is almost zero
# everywhere except at point 360, the straggler of Chapter 1. And $v_3$ is a slow wave along the ring,
# like the waves on the chain. If the first two really are cuts, their eigenvalues should be close to
# the ratio cuts of those two sets:

# %%
straggler = np.arange(len(X)) == 360
print(f"group 0:   ratio cut {ratio_cut(K, y == 0):.2e}, μ1 = {mu[1]:.2e}")
print(f"point 360: ratio cut {ratio_cut(K, straggler):.2e}, μ2 = {mu[2]:.2e}")

# %% [markdown]
# They are. The Laplacian has done exactly what we asked, and found the cheapest cuts. Dividing by
# the sizes was meant to rule out a lone point, but it only makes each of its edges cost about 250
# times as much as in an even split: $1 + 1/999$ against $1/500 + 1/500$. The Gaussian kernel has
# weakened the straggler's edges by far more than that.
#
# To get from several eigenvectors to several clusters we need one more tool, which
# [Chapter 3](03_kmeans.ipynb) supplies. [Chapter 4](04_spectral_clustering.ipynb) then deals with
# the straggler.
#
# ## Takeaways
#
# - For $L = D - K$, the number $f^\top L f$ is the energy of springs along the edges. It is small
#   when $f$ jumps only across weak edges.
# - Each component gives one zero eigenvalue, and each nearly separate piece a nearly zero one,
#   even if that piece is a single point.
# - The Fiedler vector solves the ratio cut problem with the demand for two values dropped. Its signs
#   usually give a good cut, but nothing guarantees the best.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 2.1: Count without computing
#
# A graph has ten nodes: a triangle, a chain of four, a pair joined by an edge, and one node with only
# a self-loop. You add one very weak edge from the triangle to the chain. How many eigenvalues of
# $L$ are now exactly zero?

# %% tags=["solution"]
# BEGIN SOLUTION
zero_eigenvalues = 3
# END SOLUTION

# %%
check("2.1", zero_eigenvalues)

# %% [markdown] tags=["solution"]
# There were four components, counting the lone node. The new edge, however weak, merges two of them
# and leaves three. The fourth eigenvalue becomes small but positive.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.2: Components from the spectrum
#
# Write `count_components(K)`, which builds $L$ and counts its zero eigenvalues. A computed zero is
# seldom exactly 0: expect errors of about $10^{-15}$ times the largest eigenvalue. Your count should
# not change when all the weights are multiplied by one number, and a bridge a million times weaker
# than the other edges still counts as an edge.


# %% tags=["solution"]
def count_components(K):
    # BEGIN SOLUTION
    mu = np.linalg.eigvalsh(np.diag(K.sum(axis=1)) - K)
    return int(np.sum(mu <= 1e-12 * mu.max()))
    # END SOLUTION


# %%
check("2.2", count_components)

# %% [markdown] tags=["solution"]
# Scaling the weights scales every eigenvalue and every rounding error, so the threshold must be
# relative. It also follows that a bridge weaker than the rounding error cannot be told from no bridge.
# A Gaussian graph with a small $\sigma$ is connected on paper, but in pieces in the computer.

# %% [markdown] tags=["exercise"]
# ### Exercise 2.3: A better way to round
#
# Zero is not the only place at which to split the Fiedler vector. Write the **sweep cut**,
# `sweep_cut(K)`: sort the nodes by their entry in $v_1$, try each of the $n - 1$ splits into the
# first few nodes and the rest, and return the one with the lowest `ratio_cut`, as a Boolean array.
#
# Can it ever do worse than the signs? If you read the optional section, try it on the ladder.


# %% tags=["solution"]
def sweep_cut(K):
    # BEGIN SOLUTION
    fiedler = laplacian_eigenpairs(K, 2)[1][:, 1]
    rank = np.argsort(np.argsort(fiedler))
    candidates = [rank < size for size in range(1, len(K))]
    return min(candidates, key=lambda in_A: ratio_cut(K, in_A))
    # END SOLUTION


# %%
check("2.3", sweep_cut)

# %% tags=["solution"]
print(f"ratio cut on the ladder: {ratio_cut(ladder, sweep_cut(ladder)):.3f}")

# %% [markdown] tags=["solution"]
# The split by signs is one of the candidates, so the sweep is never worse. On the ladder it snips
# off a loose rail. The eigenvector had the right *order* all along, and it cut the search from about
# half a million splits to 19.

# %% [markdown]
# ## Quiz

# %% [markdown] tags=["quiz"]
# **1.** You set the diagonal of $K$ to zero. What happens to $D$, and to $L$?

# %% [markdown] tags=["solution"]
# Each degree falls by $K_{ii}$, and $L$ does not change: its diagonal entry $q_i - K_{ii}$ never
# included the self-loop.

# %% [markdown] tags=["quiz"]
# **2.** Two programs return Fiedler vectors with opposite signs. Which is right?

# %% [markdown] tags=["solution"]
# Both. If $v$ is an eigenvector then so is $-v$, with the same energy. The sets $A$ and $B$ swap
# names, and the split is the same.

# %% [markdown] tags=["quiz", "slide"] slide="Question: three tiny eigenvalues"
# **3.** A Laplacian has three eigenvalues near zero, followed by a large eigengap. Does the data have
# three groups worth reporting?

# %% [markdown] tags=["solution"]
# Not necessarily. The *graph* has three nearly separate pieces, but a piece may be one stray point,
# and another may hold several groups. Both happen in the toy set. Look at the eigenvectors before you
# believe the eigenvalues.

# %% [markdown]
# ## Sources
#
# Full references are in the [bibliography](../book/bibliography.md).
#
# - Von Luxburg (2007): the energy and the count of components in Section 3, and cuts and their
#   relaxation in Section 5.
# - Fiedler (1973, 1975): $\mu_1$ as a measure of connectivity, and the signs of its eigenvector.
# - Hagen and Kahng (1992): the spectral approach to the ratio cut.
