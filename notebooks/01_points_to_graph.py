# %% [markdown]
# # 1. From points to a graph
#
# Look at the left half of the picture below. You see two rings at once. Yet two points on opposite sides
# of the outer ring are farther from each other than from anything on the inner ring. **In what
# sense do they belong together?**
#
# The right half gives the answer on which this book is built. Join each point to the
# points near it. You can now travel all the way round either ring in short steps, but you cannot
# step from one ring to the other. A group is something that *hangs together*.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles
from sklearn.metrics.pairwise import rbf_kernel

from helpers import gaussian_kernel, local_kernel, make_toy, neighbor_graph, plots
from helpers.course import check, slider

plots.use_style()

# %% alt="Two concentric rings of points, and the same points with near neighbours joined, which makes each ring one closed band." tags=["hide-input", "slide"] slide="A group is something that hangs together" caption="Join each point to those near it. Short steps lead round either ring, but never across."
rings, ring_of = make_circles(240, factor=0.45, noise=0.04, random_state=0)
ring_distances = cdist(rings, rings)

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.8))
plots.plot_points(rings, ax=left, title="Points")
plots.plot_graph(rings, gaussian_kernel(ring_distances, 0.09), ax=right, title="A graph")
plt.show()

# %% [markdown]
# After this chapter, which takes about 40 minutes, you will be able to
#
# - turn points into a weighted graph with the Gaussian kernel;
# - read that graph from its matrix and its degrees;
# - predict what a bandwidth that is too small, or too large, does to it.
#
# ## A graph needs only the distances between cases
#
# To **cluster** data is to sort it into groups without being told what the groups are. We call the
# things to be sorted **cases**, and write them $x_1, \dots, x_n$. For now a case is a point in the
# plane. Later it will be a few seconds of a person's movement.
#
# Two clean rings are too easy to teach us much, so the first four chapters also work on a harder
# example, **the toy set**. `X` holds one point in each row, and `y` says which group it was drawn
# from. We use `y` to colour pictures and to mark results. No clustering method ever sees it. To
# keep the two apart, we say **group** for what is really there, and **cluster** for what a method
# finds.

# %% tags=["given"]
X, y = make_toy()
n = len(X)
print(f"X has shape {X.shape}; the groups have {np.bincount(y).tolist()} points")

# %% alt="The toy set: three oval clouds and a thin ring. One cloud lies clear inside the ring, one touches it, and the ring runs through the third." tags=["slide"] slide="The toy set: three clouds and a ring" caption="Each point is a **case**. A **group** is what is really there. A **cluster** is what a method finds, without seeing these colours."
plots.plot_points(X, y, legend="group")
plt.show()

# %% [markdown]
# Groups 0, 1 and 2 began as round Gaussian clouds. Each was squeezed or stretched along one axis
# and then rotated. Both steps are linear maps, and a linear map of a Gaussian is still a Gaussian,
# so these clouds are oval but never bent. Group 3 is not a Gaussian at all. It is a ring, with no
# point anywhere near its own centre:

# %%
radii = np.linalg.norm(X[y == 3], axis=1)
print(f"distance from the origin: least {radii.min():.2f}, greatest {radii.max():.2f}")

# %% [markdown]
# Notice three things for later: group 0 stands clear of the rest, the ring runs through group 2
# and the tip of group 1, and a few stragglers lie far from their cloud.
#
# All that a graph will know about the cases is the **distance** $d_{ij} = d(x_i, x_j)$ between
# each pair. For points we take the ordinary Euclidean distance, $d_{ij} = \lVert x_i - x_j \rVert$.

# %% tags=["given"]
distances = cdist(X, X)  # row i, column j: the distance from point i to point j
distances.shape

# %% [markdown]
# How much does a distance say about the groups? Take the points of the ring. **Predict:** how often
# is a ring point's nearest neighbour also on the ring? And its 100th nearest?

# %%
by_distance = np.argsort(distances, axis=1)  # column 0 is the point itself
for rank in [1, 5, 20, 100]:
    on_ring = y[by_distance[y == 3, rank]] == 3
    print(f"neighbour {rank:3}: on the ring for {on_ring.mean():.0%} of ring points")

# %% [markdown]
# A short distance is good evidence that two points belong together. A long one does not show that they
# belong apart, since two points of the ring can be a whole diameter from each other. So we should trust
# the short distances, and let the long ones fade away.
#
# ## A kernel turns distances into weights
#
# We want a number that is 1 for points that coincide and falls smoothly to 0 as they move apart.
# Such a number is called an **affinity**, and the function that gives it a **kernel**. Ours is
# half of a bell curve, drawn here for three widths $\sigma$.

# %% alt="Three curves of affinity against distance. Each starts at 1 and falls to nearly 0 at three times its bandwidth." tags=["hide-input"]
d = np.linspace(0, 4, 200)
fig, ax = plt.subplots(figsize=(6, 2.8))
for width, style in [(0.2, ":"), (0.4, "-"), (1.0, "--")]:
    ax.plot(d, gaussian_kernel(d, width), style, color="0.2", label=f"σ = {width}")
ax.set(xlabel="distance", ylabel="affinity")
ax.legend()
plt.show()

# %% [markdown] tags=["slide"] slide="The Gaussian kernel" caption="$K$ is a graph: $K_{ij}$ is the weight of an edge, and $K_{ii} = 1$ that of a **self-loop**. The **degree** $q_i$ of a node is the sum of its row."
# The **Gaussian kernel** gives cases $i$ and $j$, at a distance $d_{ij}$, the **affinity**
#
# $$
# K_{ij} = \exp\left(-\frac{d_{ij}^2}{2\sigma^2}\right).
# $$
#
# The **bandwidth** $\sigma$ says how far "near" reaches. It has the same unit as the distances.

# %% [markdown]
# Try it on five points in a row, three close together and two further on.

# %%
row = np.array([0, 1, 2, 6, 7])
apart = np.abs(row[:, None] - row)
pd.DataFrame(np.exp(-(apart**2) / (2 * 1**2)), index=row, columns=row).round(2)  # σ = 1

# %% [markdown]
# Read the first line. At a distance of $\sigma$ the affinity is 0.61, and at $2\sigma$ it is 0.14.
# By $3\sigma$ it is down to about a hundredth, so as a rule of thumb **the kernel reaches about
# $3\sigma$**. The two groups show up as two blocks.
#
# This table is also a **weighted graph**. Each case is a **node**, and nodes $i$ and $j$ are joined
# by an **edge** of weight $K_{ij}$; a weight of zero means no edge. The **kernel matrix** $K$, which
# other texts call the affinity, similarity or weighted adjacency matrix, is symmetric, so edges
# have no direction. Its diagonal is 1, so each node has an edge to itself, a **self-loop**. That
# looks harmless, and [Chapter 4](04_spectral_clustering.ipynb) will show that it is not.
#
# Now the toy set, with $\sigma = 0.4$: first by hand, then with a function from `helpers`, the
# small package that comes with the book. We shall meet most helpers in this way.

# %% tags=["given"]
sigma = 0.4
by_hand = np.exp(-(distances**2) / (2 * sigma**2))
K = gaussian_kernel(distances, sigma)
print(f"the same matrix: {np.allclose(K, by_hand)}; mean affinity {K.mean():.4f}")

# %% [markdown]
# ### One kernel has several spellings
#
# Papers and libraries write this same kernel in different ways. Convert before you copy a number
# from one to another.
#
# | Where | Formula | Conversion |
# |---|---|---|
# | Chapters 1 to 5 | $\exp(-d^2/2\sigma^2)$ | none |
# | Diffusion maps, in Chapter 6 | $\exp(-d^2/\varepsilon)$ | $\varepsilon = 2\sigma^2$ |
# | scikit-learn | $\exp(-\gamma d^2)$ | $\gamma = 1/(2\sigma^2)$ |
# | pyDiffMap | $\exp(-d^2/4\varepsilon)$ | its $\varepsilon = \sigma^2/2$ |

# %%
epsilon, gamma = 2 * sigma**2, 1 / (2 * sigma**2)
print(f"ε = {epsilon:.2f} gives K:  {np.allclose(np.exp(-(distances**2) / epsilon), K)}")
print(f"γ = {gamma:.3f} gives K: {np.allclose(rbf_kernel(X, gamma=gamma), K)}")

# %% [markdown]
# Mind the direction: a larger $\gamma$ is a *narrower* kernel.
#
# ## Groups are blocks of the matrix, if you know the order
#
# A large matrix is best read as an image. A thousand rows are more than the picture has pixels, so
# we show every fifth point. On the left, they come as `make_toy` made them, group after group. On
# the right are the same points in a random order.

# %% alt="Two images of the kernel matrix. In group order, four speckled blocks lie on the diagonal, fading from the first to the last. In random order there is only the diagonal, and even speckle." tags=["hide-input"]
shown = np.arange(0, n, 5)
shuffled = np.random.default_rng(0).permutation(shown)
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
for ax, order, title in [(left, shown, "K, group by group"), (right, shuffled, "Shuffled")]:
    plots.plot_matrix(K[np.ix_(order, order)], "affinity", floor=0.001, ax=ax, title=title)
    ax.images[0].set(cmap="Greys", interpolation="nearest")
plt.show()

# %% [markdown]
# The colour scale is logarithmic, so that weak edges show. The black diagonal is the self-loops.
# Each cloud is a block on it, and the tighter the cloud, the darker its block. The ring's block is
# faint, because a ring point is near only a few others. The specks outside the blocks are edges
# between groups, mostly where the ring meets group 2.
#
# Real data arrives like the image on the right. It is the same graph with its nodes renumbered.
# **Clustering is the search for an order that brings the blocks back.**
#
# ## The degree adds up a node's edges
#
# The **degree** of a node is the total weight of its edges, which is a row sum:
#
# $$
# q_i = \sum_{j=1}^n K_{ij}.
# $$
#
# (Many books write $d_i$; we keep $d$ for distances.) **Predict:** where are the degrees highest,
# and what is the lowest that a degree can be?

# %% alt="The toy set coloured by degree. The centre of the tight lower cloud has the highest degrees; the ring and the stragglers have the lowest."
q = K.sum(axis=1)
ax = plots.plot_points(X)
plt.colorbar(ax.scatter(*X.T, c=q, s=14), label="degree")
plt.show()

# %%
lonely = q.argmin()
print(f"degrees run from {q.min():.4f} to {q.max():.1f}")
print(f"point {lonely}, at ({X[lonely, 0]:.1f}, {X[lonely, 1]:.1f}), has the lowest")
print(f"its edges to other points weigh {q[lonely] - 1:.1e} in all")

# %% [markdown]
# The degree is a soft count of the points within reach, so it follows their density, and peaks in the
# middle of the tightest cloud. It cannot fall below 1, the weight of the self-loop, and one straggler
# has next to nothing else. Remember point 360: it will cause a great deal of trouble.
#
# ## The bandwidth decides what hangs together
#
# A graph is **connected** if you can get from any node to any other along edges. Otherwise it falls
# into **connected components**, the largest pieces that are connected in themselves.
#
# A Gaussian is never exactly zero, so on paper our graph is connected for every $\sigma$. But an
# edge that weighs a billionth holds nothing together. Let us count the components that are left
# when we ignore all edges lighter than a hundredth, as our pictures of graphs do.


# %%
def count_pieces(K):
    return connected_components(K > 0.01, directed=False)[0]


# %% [markdown]
# Go back to the two rings, whose distances are in `ring_distances` and whose groups are in `ring_of`.
# Move the slider below. Over what range of $\sigma$ are there exactly two pieces? Can you predict where
# they will fuse, from the $3\sigma$ rule and the distance between them?

# %%
print(f"the rings come within {ring_distances[ring_of == 0][:, ring_of == 1].min():.1f}")


# %% tags=["hide-input", "slide"] slide="The bandwidth decides what hangs together" caption="Ignore edges lighter than a hundredth. A piece that no edge leaves is a **connected component**. Too small a σ shatters the rings, and too large a σ fuses them."
def draw_rings(sigma):
    K = gaussian_kernel(ring_distances, sigma)
    order = np.lexsort([np.arctan2(rings[:, 1], rings[:, 0]), ring_of])
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
    plots.plot_graph(rings, K, ax=left, title=f"σ = {sigma}, pieces: {count_pieces(K)}")
    left.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
    title = "K: outer ring first, by angle"
    plots.plot_matrix(K[np.ix_(order, order)], "affinity", floor=0.001, ax=right, title=title)
    right.images[0].set(cmap="Greys", interpolation="nearest")


slider(
    draw_rings,
    [0.02, 0.03, 0.05, 0.07, 0.1, 0.12, 0.15, 0.2, 0.35],
    label="σ",
    alt="The graph of two rings and its kernel matrix. As σ grows, scattered fragments join into two rings, and then the rings fuse.",
    start=0.07,
)

# %% [markdown]
# In the matrix, each ring is a band along the diagonal, because a point is joined only to those at
# nearly the same angle. The specks at the corners of its block are where the ring closes. The slider
# shows two pieces from $\sigma = 0.07$ to $0.12$. At its next value, $3\sigma$ reaches across: the rings
# fuse, and bands appear off the diagonal.
#
# There are two ways to fail. As $\sigma \to 0$, $K$ tends to the identity matrix (if no two points
# coincide), and every point is alone. As $\sigma \to \infty$, every entry tends to 1, and all points
# are equally alike. Neither matrix remembers anything about the data. The useful values lie between:
# **wide enough to join neighbours inside a group, too narrow to reach from one group to another.**
#
# The rings leave room for such a value. Does the toy set?

# %%
for width in [0.1, 0.2, 0.4, 0.8]:
    print(f"σ = {width}, pieces: {count_pieces(gaussian_kernel(distances, width))}")

# %% [markdown]
# Four pieces at $\sigma = 0.4$, and we have four groups! Before celebrating, look at what the
# pieces are.

# %%
piece = connected_components(K > 0.01, directed=False)[1]
pd.crosstab(pd.Series(piece, name="piece"), pd.Series(y, name="group"))

# %% [markdown]
# Only group 0 is a piece of its own. Two pieces are single stragglers, and all the rest is one
# lump, because the ring runs into the clouds. Counting components is too brittle to be a method of
# clustering: one edge joins two groups, and one stray point makes a new one. We need a way to find
# pieces that are *weakly* joined, and that is the subject of [Chapter 2](02_graph_laplacian.ipynb).
#
# ## Neighbours set the scale where one bandwidth cannot
#
# How would you choose $\sigma$ for data that you cannot draw? A common start is the typical distance
# from a point to its $m$-th nearest neighbour, for a small $m$. Here it is for $m = 7$.

# %%
seventh = np.sort(distances, axis=1)[:, 7]
pd.Series(seventh).groupby(y).agg(["median", "max"]).rename_axis("group").round(2)

# %% [markdown]
# Our $\sigma = 0.4$ lies among these medians. But the groups disagree by a factor of two, and the
# stragglers want several times more. No single value suits every point. Two other graphs let each
# point have its own scale.
#
# - The **nearest-neighbour graph** joins each point to its $m$ nearest neighbours, however far
#   they are. (Others call it the kNN graph; we keep $k$ for the number of clusters.)
#   You may be my neighbour without my being yours, so we make the matrix symmetric: an
#   edge weighs 1 if both ends chose it, and ½ if only one did. Most entries are exactly zero, so the
#   matrix is **sparse**, and cheap to store.
# - The **locally scaled kernel** gives point $i$ the bandwidth $\sigma_i$, its distance to its
#   $m$-th neighbour, and sets $K_{ij} = \exp(-d_{ij}^2 / (\sigma_i \sigma_j))$. By custom there is
#   no factor of 2.
#
# We leave out the self-loops in both.

# %%
by_hand = np.exp(-(distances**2) / np.outer(seventh, seventh))
np.fill_diagonal(by_hand, 0)
K_local = local_kernel(distances, n_neighbors=7)
print(f"the same matrix: {np.allclose(K_local, by_hand)}")
print(f"the edges of point {lonely} now weigh {K_local[lonely].sum():.2f} in all")

# %% alt="Three graphs of the toy set. With a fixed bandwidth two stragglers have no edges. With nearest neighbours and with local scaling they are joined to the clouds." tags=["hide-input", "slide"] slide="Three ways to build a graph" caption="One bandwidth strands the circled straggler, point 360. Joining each point to its **nearest neighbours**, or giving it a bandwidth of its own (**local scaling**), ties it in."
graphs = {
    "One bandwidth, σ = 0.4": K,
    "7 nearest neighbours": neighbor_graph(distances, n_neighbors=7),
    "Locally scaled": K_local,
}
fig, panels = plt.subplots(1, 3, figsize=(9, 4.2), sharey=True)
for ax, (title, graph) in zip(panels, graphs.items(), strict=True):
    plots.plot_graph(X, graph, y, size=5, legend=ax is panels[-1] and "group", ax=ax, title=title)
    ax.add_patch(plt.Circle(X[lonely], 0.9, fill=False))
    ax.label_outer()
plt.show()

# %% [markdown]
# Point 360 is circled. The fixed bandwidth strands it, while the other two graphs reach out and tie
# it in. That has a price: they also build bridges across empty space, and group 0 is no longer
# quite alone. Building the graph is a decision about what "alike" means, and everything that follows
# inherits it. The finished method of [Chapter 10](10_beyond_the_baseline.ipynb) uses both ideas: it joins
# nearest neighbours, and weights their edges by a local bandwidth. Some data, such as a network of
# friends, is a graph from the start: that is the subject of [Chapter 15](15_networks_and_images.ipynb).
#
# ## Euclidean distances give no negative eigenvalues (optional)
#
# **Theorem.** If the $d_{ij}$ are *Euclidean* distances between points, then for every $\sigma$ the
# Gaussian kernel matrix is **positive semi-definite**: none of its eigenvalues is negative.
#
# We skip the proof. Its idea is that $K_{ij}$ is, up to a constant, the integral of the product of
# two bell-shaped bumps centred on $x_i$ and $x_j$. That is an inner product, and a matrix of inner
# products is always positive semi-definite.
#
# The condition matters. Put four towns on a circular road, one unit apart, and measure distance
# along the road. No four points in a Euclidean space have these distances.

# %%
road = np.array([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]])
for name, matrix in [("toy set", K), ("circular road", gaussian_kernel(road, 1))]:
    print(f"{name}, negative eigenvalues: {np.sum(np.linalg.eigvalsh(matrix) < -1e-10)}")

# %% [markdown]
# The second matrix is still a perfectly good graph, since its *entries* are positive. We shall meet
# negative eigenvalues again in [Chapter 8](08_human_activity.ipynb), with a distance between
# recordings that is not Euclidean. Our graphs without self-loops have some too, because the
# eigenvalues of a matrix add up to the sum of its diagonal, which there is zero.
#
# ## Takeaways
#
# - A kernel keeps the short distances and forgets the long ones. Its matrix $K$ is a weighted
#   graph, in which a group is a set of nodes that hangs together, whatever its shape.
# - The Gaussian kernel reaches about $3\sigma$. Too small a bandwidth shatters the graph, and too
#   large a one blurs it.
# - With one bandwidth, the degree $q_i$ measures the density near a point. Where the density varies, a
#   graph built from neighbours keeps thinly populated regions attached.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 1.1: A change of units
#
# Suppose that the toy set is in metres, and a colleague converts it to centimetres. She uses
# scikit-learn. Which `gamma` gives her the matrix that we got with $\sigma = 0.4$? Work it out on
# paper first.

# %% tags=["solution"]
# BEGIN SOLUTION
gamma_cm = 1 / (2 * (100 * 0.4) ** 2)
# END SOLUTION

# %%
check("1.1", gamma_cm)

# %% [markdown] tags=["solution"]
# The kernel depends only on $d/\sigma$, so $\sigma$ must grow a hundredfold with the distances, to
# 40. Then $\gamma = 1/(2\sigma^2) = 1/3200$, ten thousand times smaller than before. This is why no
# fixed default for a bandwidth can be right for all data.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.2: Build the nearest-neighbour graph
#
# Write `my_neighbor_graph(distances, m)` with NumPy alone. It returns an $n \times n$ array in which
# an edge weighs 1 if each end is among the other's `m` nearest neighbours, ½ if that holds one way
# only, and otherwise 0. No point is its own neighbour. You may assume that there are no ties.


# %% tags=["solution"]
def my_neighbor_graph(distances, m):
    # BEGIN SOLUTION
    nearest = np.argsort(distances, axis=1)[:, 1 : m + 1]
    chosen = np.zeros(distances.shape)
    np.put_along_axis(chosen, nearest, 1, axis=1)
    return (chosen + chosen.T) / 2
    # END SOLUTION


# %%
check("1.2", my_neighbor_graph)

# %% [markdown] tags=["solution"]
# Column 0 of the sorted order is the point itself, so we skip it. Row $i$ of `chosen` marks the
# choices of point $i$, and averaging with the transpose gives 1, ½ or 0. Every degree is at least
# $m/2$, so this graph cannot strand a point.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.3: When does the graph become one piece?
#
# Write `connecting_sigma(distances)`, which returns, to within 1%, the smallest $\sigma$ at which
# `count_pieces` finds a single piece. More bandwidth never breaks an edge, so you can search by
# halving: keep one $\sigma$ that is too small and one that is large enough, try their midpoint, and
# let it replace one of them. Take the first two from the distances, so that it works in any unit.
#
# Then investigate: how much does the answer for the toy set change if you add one point at
# $(30, 0)$? Is "the smallest $\sigma$ that connects the graph" a good rule?


# %% tags=["solution"]
def connecting_sigma(distances):
    # BEGIN SOLUTION
    low, high = 0, distances.max()
    while high - low > 0.001 * high:
        middle = (low + high) / 2
        if count_pieces(gaussian_kernel(distances, middle)) == 1:
            high = middle
        else:
            low = middle
    return high
    # END SOLUTION


# %%
check("1.3", connecting_sigma)

# %% tags=["solution"]
for name, points in [("toy set", X), ("with one far point", np.vstack([X, [30, 0]]))]:
    print(f"{name}: σ = {connecting_sigma(cdist(points, points)):.1f}")

# %% [markdown] tags=["solution"]
# One point in a thousand makes the answer about ten times larger, and a kernel that wide would reach
# across the whole ring. The rule is set by the single longest step that must be taken, so it is at
# the mercy of the worst outlier. A median of neighbour distances would hardly have moved.

# %% [markdown]
# ## Quiz

# %% [markdown] tags=["quiz", "slide"] slide="Question: near, far and together"
# **1.** Two points have an affinity of almost zero. Must they belong to different groups?

# %% [markdown] tags=["solution"]
# No. Opposite points of a ring have almost no affinity, but a chain of strong edges joins them. A
# small weight says only that there is no *direct* evidence that they belong together.

# %% [markdown] tags=["quiz"]
# **2.** You collect ten times as many points from the same source and keep $\sigma$. What happens to
# the degrees? What happens in the nearest-neighbour graph, if you keep $m$?

# %% [markdown] tags=["solution"]
# Ten times as many points lie within reach, so the degrees, self-loops aside, grow about tenfold.
# In the nearest-neighbour graph the mean degree stays at $m$, and the edges get shorter instead.

# %% [markdown] tags=["quiz"]
# **3.** Your kernel matrix looks like even speckle, with no blocks. Does that show that the data has
# no groups?

# %% [markdown] tags=["solution"]
# No. Blocks show only when the members of a group are in neighbouring rows. The shuffled toy set
# looked like speckle too, and it is exactly the same graph.

# %% [markdown]
# ## Sources
#
# Full references are in the [bibliography](../book/bibliography.md).
#
# - Von Luxburg (2007): the kinds of graph in Section 2, and advice on $\sigma$ in Section 8.1.
# - Zelnik-Manor and Perona (2004): the locally scaled kernel.
