# %% [markdown]
# # 11. Your own data
#
# So far we chose the data, and we knew the answer. Now you have a file, and perhaps no labels at all.
# **Which groups are in it, and how far can you trust them?**
#
# This chapter is a form to fill in: say where your file is and what kind it is, choose *Run All*, and
# read the results with the text beside them. Until you do, it runs on a chemical analysis of Italian
# wines. Here is the route.

# %% tags=["given", "hide-input"]
import hashlib
import io
import itertools
import json
import tempfile
import textwrap
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import aeon
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

from helpers import (
    DiffusionClassifier,
    DiffusionClustering,
    cluster_stability,
    kmeans,
    load_points,
    load_series,
    match_clusters,
    plots,
    save_clusters,
    series_distances,
    window_log,
)
from helpers.course import check

plots.use_style()

# %% alt="Seven steps from left to right: read, look, cluster, inspect the members, test, name, and save. An arrow leads back from the test to the second step." tags=["hide-input"]
steps = ["Read", "Look", "Cluster", "Inspect", "Test", "Name", "Save"]
fig, ax = plt.subplots(figsize=(9, 1.5))
arrow = {"arrowstyle": "->", "color": "0.3"}
for j, step in enumerate(steps):
    ax.add_patch(plt.Rectangle((j - 0.36, -0.3), 0.72, 0.6, color=plots.COLORS[4], alpha=0.3))
    ax.text(j, 0, step, ha="center", va="center")
    if j:
        ax.annotate("", (j - 0.37, 0), (j - 0.63, 0), arrowprops=arrow)
ax.plot([4, 4, 1], [-0.32, -0.6, -0.6], color="0.3", linewidth=1)
ax.annotate("", (1, -0.3), (1, -0.63), arrowprops=arrow)
ax.text(2.5, -0.68, "not convinced? change one thing", ha="center", va="top")
ax.set(xlim=(-0.4, 6.4), ylim=(-0.95, 0.35))
ax.axis("off")
plt.show()

# %% [markdown]
# The clustering itself is one line, explained in [Chapter 10](10_beyond_the_baseline.ipynb). The other
# steps are there because a cluster is of no use until you know what is in it and whether it is real.
#
# After this chapter, which takes about an hour, you will be able to
#
# - read a table of points, a set of series or a sensor log, and check what was read;
# - choose the number of clusters, and test them without labels and against a simple rival;
# - name all the cases by looking at a few;
# - save a table that joins back onto your own, and turn a log into a timeline.
#
# ## Say what your file is
#
# The examples come with scikit-learn and aeon, so nothing is downloaded. The wines go into a temporary
# file, `WINE`, so that they take the same road as your data.

# %% tags=["given", "hide-input"]
scratch = tempfile.TemporaryDirectory()  # removed when the notebook's kernel stops
WINE = Path(scratch.name) / "wine.csv"
wines = load_wine(as_frame=True).frame
wines["cultivar"] = wines.pop("target").map({0: "A", 1: "B", 2: "C"})
wines.insert(0, "id", [f"wine {i}" for i in range(len(wines))])
wines.to_csv(WINE, index=False)

bundled = Path(aeon.__file__).parent / "datasets" / "data"
ARROWS = bundled / "ArrowHead" / "ArrowHead_TEST.ts"  # series with one channel
MOTIONS = bundled / "BasicMotions" / "BasicMotions_TRAIN.ts"  # series with six

# %% [markdown]
# No program can tell what a table means. Twenty numbers in a row may be the answers to twenty questions,
# or one quantity on twenty days. So decide what *one case*, the thing that goes into a cluster, should
# be. That makes your file one of three kinds.
#
# | `KIND` | One case is | For example | Reader |
# |---|---|---|---|
# | `"points"` | a row of measurements | patients, a questionnaire, a row of totals for each day | `load_points` |
# | `"series"` | a whole curve, in which order matters | a meter's year, one trial of a gesture | `load_series` |
# | `"log"` | a few seconds cut from a long recording | the export of a phone or a watch | `window_log` |
#
# Change the first three lines below, and leave the rest until a later step gives you a reason. The file
# may be CSV, TSV, xlsx or aeon's `.ts`. A pandas DataFrame will do too, and so will a list of logs.

# %%
PATH = WINE  # for example r"C:\data\birds.xlsx" or "walk.csv"
KIND = "points"  # or "series", "log"
OPTIONS = {"label": "cultivar"}  # for the reader; with your own file, begin with {}

METRIC = "auto"  # or "euclidean", to take the columns of points as they are
SHAPE_ONLY = False  # True to ignore the level and size of each series
N_CLUSTERS = "auto"  # or a number
GROUPS = None  # or the column that has each case's wearer, patient, site, ...


# %% [markdown]
# Now the file is read. Here and below, `plainly` turns an error into a short message that says which
# setting to change.


# %% tags=["hide-input"]
class Stop(Exception):
    """Ends *Run All* with a message, in place of a traceback."""

    def _render_traceback_(self):
        return [textwrap.fill(str(self), 88)]


@contextmanager
def plainly(settings):
    try:
        yield
    except (ValueError, OSError, MemoryError) as error:
        raise Stop(f"{error} (Change {settings} above, and run again.)") from None


READERS = {"points": load_points, "series": load_series, "log": window_log}
several = isinstance(PATH, list | tuple)
with plainly("the settings"):
    if KIND not in list(READERS):
        raise ValueError(f'KIND must be "points", "series" or "log", not {KIND!r}.')
    if not isinstance(OPTIONS, dict):
        raise ValueError('OPTIONS must be a dictionary, such as {} or {"label": "species"}.')
    if several and KIND != "log":
        raise ValueError("Only logs can come in several files. Join other tables with pd.concat.")
    if not all(isinstance(p, str | Path | pd.DataFrame) for p in (PATH if several else [PATH])):
        raise ValueError("PATH must be a file's path, in quotation marks, or a DataFrame.")
    if SHAPE_ONLY not in (False, True) or (SHAPE_ONLY and KIND == "points"):
        raise ValueError("SHAPE_ONLY is False, or True for series and logs.")

# %%
with plainly("PATH, KIND or OPTIONS"):
    data = READERS[KIND](PATH, **OPTIONS)
names = data.columns if KIND == "points" else data.channels

# %% [markdown]
# **Read those lines.** Is the number of cases what you expect? Is every measurement really a measurement?
# Columns that look like ids, times or labels are left out, but a numeric code with an innocent name, such
# as `species`, would be clustered with the rest. Labels, if there are any, serve only to score the result.
#
# If a file can be read in two ways, the reader stops and names the option that settles it. Put that in
# `OPTIONS`: where the message says `missing='drop'`, write `{"missing": "drop"}`. These come up most, and
# the [page on files](../book/reference/files.md) has them all.
#
# | Your file | `OPTIONS` |
# |---|---|
# | Points with empty cells | `{"missing": "drop"}` or `{"missing": "fill"}` |
# | A text column that should count | `{"columns": ["mass", "length", "island"]}` |
# | A row for each day, to be saved by its date | `{"id": "date"}` |
# | A series in each column | `{"layout": "columns"}` |
# | A log without a clock, or with a coarse one | `{"rate": 50}` |
# | A log, in windows of a length that you choose | `{"seconds": 4}` |
#
# ## Look first, because the scale defines "similar"
#
# Below are the quantities in a table of points, or the first channels of a few series. Look for values
# that cannot be true, such as −999 for "missing", and for flat lines where a sensor was stuck.


# %% tags=["hide-input"]
def look(X, names):
    if np.ndim(X[0]) == 1:
        widest = np.argsort(-X.std(axis=0), kind="stable")[:15]
        fig, ax = plt.subplots(figsize=(8, 1.2 + 0.24 * len(widest)))
        ticks = [plots.literal(names[j][:30]) for j in widest]
        ax.boxplot(X[:, widest], orientation="horizontal", tick_labels=ticks)
        ax.set(xlabel="value, in each column's own unit", title="The widest columns")
        ax.invert_yaxis()
        return
    rows = min(len(names), 3)
    fig, panels = plt.subplots(rows, squeeze=False, sharex=True, figsize=(8, 1.2 + 1.2 * rows))
    for channel, ax in enumerate(panels.flat):
        for i in np.linspace(0, len(X) - 1, 8).astype(int):
            ax.plot(X[i][channel], color="0.3", linewidth=0.7)
        ax.set_ylabel(textwrap.fill(plots.literal(names[channel]), 14))
    ax.set_xlabel("sample")


# %% alt="A box plot for each column of the wine table. Proline runs to well over a thousand, and beside it all the other boxes are thin lines."
look(data.X, names)
plt.show()

# %% [markdown]
# Among the wines, proline dwarfs everything else, only because of its unit. That matters. Averaged over
# all pairs of points, the squared distance is twice the sum of the columns' variances, so each column
# has a say in proportion to its variance. To **standardise** a column is to subtract its mean and
# divide by its standard deviation, which gives all columns the same say.
#
# The model does that if the columns' ranges differ widely, unless they show much clearer groups as
# they are. If the ranges are alike, it takes the columns to share a unit, and leaves them. The next
# section prints what it did. It cannot know your units, though, so overrule it if you know better.
#
# | Your data | Setting |
# |---|---|
# | Points, in different units | No change. If it then prints "Columns as given", standardise them in your file |
# | Points in one unit, where a narrow column really matters less | `METRIC = "euclidean"` |
# | Series whose level and size mean something | No change: the model puts the *channels* on one scale |
# | Series where only the shape counts | `SHAPE_ONLY = True`, which standardises each series on its own |

# %%
X = [StandardScaler().fit_transform(x.T).T for x in data.X] if SHAPE_ONLY else data.X
if KIND == "points" and (variances := X.var(axis=0)).any():
    say = variances.max() / variances.sum()
    print(f"Unscaled, the widest column has {say:.1%} of the say.")

# %% [markdown]
# ## The spectrum suggests a number of clusters
#
# A graph with $k$ well-separated groups has $k$ slow modes, counting the trivial one, and the next mode
# decays much faster. `"auto"` weighs that evidence for each $k$, as [Chapter 10](10_beyond_the_baseline.ipynb)
# explains, and keeps its scores in `evidence_`. If the cases look like a single cloud, it answers 1.

# %%
with plainly("N_CLUSTERS or METRIC"):
    model = DiffusionClustering(N_CLUSTERS, metric=METRIC).fit(X)
labels, k = model.labels_, model.n_clusters_
print(textwrap.fill(model.preparation_, 88))
print(f"k = {k}. Cases in each cluster:", *np.bincount(labels))
if N_CLUSTERS == "auto" and len(model.evidence_) > 1:
    print("Runners-up for k:", *list(model.evidence_)[1:3])

# %% [markdown]
# Try the runners-up as `N_CLUSTERS` too, and if you know how many groups there should be, say so. An
# answer of 1 is a finding: the data may well vary, but it does not fall into groups that the walk can see.
#
# Now the picture. The model clustered the rows of `embedding_`, which has more columns than we can draw.
# So we rotate it to its principal axes (PCA), and keep the few along which it spreads most.

# %% alt="The first principal axis of the coordinates in which the wines were clustered, against the second and the third, coloured by cluster. The wines form a clump for each cluster, with a few strung out between the clumps." tags=["hide-input"]
coordinates = None
if k == 1:
    print("This step does not apply: there is one cluster.")
else:
    turn = PCA(min(max(k, 3), *model.embedding_.shape), random_state=0)
    coordinates = turn.fit_transform(model.embedding_)
    print(f"These axes hold {turn.explained_variance_ratio_.sum():.0%} of the map's variance.")
    others = range(1, min(coordinates.shape[1], 3))
    fig, panels = plt.subplots(1, len(others), figsize=(9, 3.8), squeeze=False)
    for j, ax in zip(others, panels.flat, strict=True):
        text = {"xlabel": "coordinate 1", "ylabel": f"coordinate {j + 1}"}
        key = j == others[-1] and "cluster"
        plots.plot_points(coordinates[:, [0, j]], labels, legend=key, ax=ax, **text)
        ax.set_aspect("equal", adjustable="datalim")
plt.show()

# %% [markdown]
# The wines make three clumps, with a few strung out between them. Tight clumps are distinct groups, and
# a well-separated one can shrink to a single dot. A band that merely changes colour is a continuum, cut
# at its thinnest places. Clusters that lie on top of each other may part in a later coordinate, since
# $k$ groups need up to $k - 1$ of them.
#
# ## Typical members tell you what a cluster is
#
# A cluster's number means nothing. To name it, look at its **medoid**, the member with the smallest mean
# distance to the other members. Then look at the member with the *largest*, the least typical one. If
# that still belongs, the name fits the whole cluster. `extremes` finds the two, for each cluster.


# %% tags=["hide-input"]
def extremes(X, labels):
    """Return the most and the least typical case of each cluster, among 2,000 cases at most."""
    if np.ndim(X[0]) == 1 and "one scale" in model.preparation_:
        X = StandardScaler().fit_transform(X)
    order = np.random.default_rng(0).permutation(len(X))
    members = [order[labels[order] == j][: 2000 // len(set(labels))] for j in np.unique(labels)]
    cases = [X[i] for i in np.concatenate(members)]
    distances = cdist(cases, cases) if np.ndim(X[0]) == 1 else series_distances(cases)
    owner = labels[np.concatenate(members)]
    far = [distances[np.ix_(owner == j, owner == j)].mean(axis=1) for j in np.unique(labels)]
    return np.array([m[[d.argmin(), d.argmax()]] for m, d in zip(members, far, strict=True)])


def show_cases(X, panels, titles, clusters, names):
    """Draw each panel's first case in its cluster's colour, and any second case in grey."""
    columns, points = min(len(panels), 3), np.ndim(X[0]) == 1
    rows = -(-len(panels) // columns)
    size = (9, rows * (1 + 0.2 * min(len(names), 13) if points else 2.2) + 0.4)
    fig, grid = plt.subplots(rows, columns, figsize=size, sharex=True, sharey=True, squeeze=False)
    if points:  # the columns in which the cases differ most, in standard deviations
        X = StandardScaler().fit_transform(X)
        shown = np.argsort(-X[panels[:, 0]].std(axis=0), kind="stable")[:13]
    for ax, cases, title, j in zip(grid.flat, panels, titles, clusters, strict=False):
        styles = [{"color": plots.color_of(j), "lw": 2}, {"color": "0.45", "lw": 1, "zorder": 1}]
        for i, style in zip(cases, styles, strict=False):
            if points:
                ax.plot(X[i, shown], range(len(shown)), "o-", markersize=3, **style)
            else:
                ax.plot(X[i][0], **style)
        if points:
            ax.set_yticks(range(len(shown)), [plots.literal(names[c][:20]) for c in shown])
            ax.axvline(0, color="0.8", zorder=0)
            ax.set_ylim(len(shown) - 0.5, -0.5)
        ax.set_title(textwrap.fill(plots.literal(title), 24))
        ax.set_xlabel("standardised value" if points else "sample")
        ax.tick_params(labelbottom=True)
    for ax in grid.flat[len(panels) :]:
        ax.remove()
    if not points:
        fig.supylabel(plots.literal(names[0]), size="medium")
    return fig


def show_members(X, pairs, names):
    clusters = range(len(pairs))
    fig = show_cases(X, pairs, [f"cluster {j}" for j in clusters], clusters, names)
    keys = ["most typical (in the cluster's colour)", "least typical"]
    fig.legend(fig.axes[0].lines[:2], keys, loc="outside upper center", ncols=2)


# %% alt="A panel for each cluster of wines, with the standardised measurements of its most typical wine in colour and its least typical in grey. The coloured profiles differ clearly between clusters."
pairs = extremes(X, labels)
show_members(X, pairs, names)
plt.show()

# %% [markdown]
# Each panel shows two real cases: a series by its first channel, and a point by its standardised
# values, with the columns that differ most on top. Try to name each cluster in a few words. Of the wines'
# clusters, one is rich in proline and flavanoids, one is pale, and one is dark and poor in flavanoids.
#
# Here are the ids of those cases, to look up in your file. Faulty records turn up among the least typical.

# %%
summary = pd.DataFrame(data.ids[pairs], columns=["most typical", "least typical"])
summary.insert(0, "cases", np.bincount(labels))
summary.rename_axis("cluster")

# %% [markdown]
# ## A cluster worth naming comes back
#
# Had you collected other cases, would you have found the same clusters? To imitate that, cluster a random
# half of the cases from scratch, and let that model `predict` the other half. Among the cases left out,
# let $A$ be an old cluster and $B$ a new one. Their **Jaccard index** is
#
# $$
# J(A, B) = \frac{\text{cases in both}}{\text{cases in either}} ,
# $$
#
# which is 1 if they are the same set. The old cluster's **stability** is its $J$ with the most similar
# new cluster, averaged over several halves. Unlike the single score of
# [Chapter 9](09_judging_a_clustering.ipynb), it says *which* clusters to doubt.
#
# The two halves must be as different as two real studies would be. If cases come in families, such as the
# windows of one wearer, name their column in `GROUPS`, so that each family is drawn whole. For a log
# we draw whole wearers or, if there are few, stretches of time. This step fits ten models, so on a
# large file it is the slowest; lower `repeats` for a first look.


# %% tags=["hide-input"]
def stretches(log, windows=10):
    """Name each window's wearer or, unless there are many, its stretch of time."""
    if len(set(log.wearers)) >= 6:
        return log.wearers
    seconds = min(windows * log.X.shape[2] / log.rate, len(log.X) * log.step / 6)
    return [f"{s} {t // seconds}" for s, t in zip(log.sources, log.starts, strict=True)]


def families():
    """Return each case's family, or None if the cases stand alone."""
    if isinstance(GROUPS, str):
        with redirect_stdout(io.StringIO()):  # read that column as if it held the labels
            return READERS[KIND](PATH, **OPTIONS | {"label": GROUPS}).y
    return stretches(data) if KIND == "log" and GROUPS is None else GROUPS


# %%
if k == 1:
    print("This step does not apply: there is one cluster.")
else:
    with plainly("GROUPS"):  # the table has a row for each half
        scores = pd.DataFrame(cluster_stability(model, X, families(), repeats=10))
    print(scores.agg(["mean", "min"]).T.round(2).rename_axis(columns="cluster"))

# %% [markdown]
# As a rule of thumb, a cluster with a mean above three quarters keeps coming back, as the wines' all do.
# One near a half or below has dissolved: do not name it, and try fewer clusters. A very small cluster is at a disadvantage, since
# half of it may be too little to find. Stability can condemn a cluster, but not prove it, because a
# method can make the same arbitrary cut every time.
#
# ## A simple rival keeps you honest
#
# Would something far simpler have done as well? Our rival is k-means: on the standardised columns, or on
# three **summary features** of each channel of a series, its level, its range and its roughness.


# %%
def summarise(x):
    low, level, high = np.percentile(x, [10, 50, 90], axis=1)
    return np.r_[level, high - low, abs(np.diff(x)).mean(axis=1)]


def rival(X, k):
    features = X if np.ndim(X[0]) == 1 else [summarise(x) for x in X]
    return kmeans(StandardScaler().fit_transform(features), k).labels


# %%
simple = rival(X, k)
if k == 1:
    print("This step does not apply: there is one cluster.")
else:
    print(f"ARI between the two methods:  {adjusted_rand_score(simple, labels):z.2f}")
if k > 1 and data.y is not None:
    print(f"diffusion against the labels: {adjusted_rand_score(data.y, labels):z.2f}")
    print(f"the rival against the labels: {adjusted_rand_score(data.y, simple):z.2f}")

# %% [markdown]
# If the two agree, the groups do not depend on the method, and you may as well report the simpler
# one. So it is with the wines, where the rival is even a little ahead. If they differ, labels can
# decide, even for a few dozen cases. Without labels, pass `simple` to `extremes` and `show_members`,
# and ask which set of clusters you can explain.
#
# ## Name your clusters
#
# You do not want cluster numbers: you want to know which wine is which grape, or when the wearer walked.
# You could name each cluster after its medoid, but then no further look could mend a mistake of the
# clustering. So we name a few *cases*, and let the walk spread those names, as
# [Chapter 17](17_a_few_labels.ipynb) explains. That can also part two kinds that share a cluster, or join
# two clusters of one kind. `DiffusionClassifier` chooses the cases whose names would teach it most.
#
# Your answers are work, so they must outlive this run. Each is kept under its case's id. If your file has
# no ids, a row's number will not do, since sorting the file would hand your answer to another case. Such a
# case goes by a *fingerprint* of its measurements, which holds as long as you read the same columns.


# %% tags=["hide-input"]
def fingerprint(x):
    values = x[np.argsort(names)]  # whatever the order of the columns
    return "#" + hashlib.sha256(values.astype("<f4").tobytes()).hexdigest()[:10]


fingerprints = [fingerprint(x) for x in data.X]
dropped = list(getattr(data, "dropped", []))
row_numbers = np.delete(np.arange(len(X) + len(dropped)), dropped).astype(str)
numbered = np.array_equal(data.ids, row_numbers)
keys = fingerprints if numbered else data.ids.tolist()
row_of = {key: row for known in (data.ids, fingerprints) for row, key in enumerate(known)}


def ask(rows):
    for row in rows:
        where = f"row {data.ids[row]} (from 0), " if numbered else ""
        if KIND == "log" and data.origin is not None:
            where = f"{data.origin + pd.Timedelta(seconds=data.starts[row]):%H:%M:%S}, "
        print(
            f'    {json.dumps(keys[row], ensure_ascii=False)}: "",  # {where}cluster {labels[row]}'
        )


# %% alt="Six panels, each with the standardised measurements of one wine that the model asks about, in the colour of its cluster. Every cluster is among them."
with plainly("METRIC"):
    namer = DiffusionClassifier(metric=METRIC).fit(X)
asked = namer.query(max(6, 2 * k))
ask(asked)
show_cases(X, asked[:12, None], [keys[row] for row in asked], labels[asked], names)
plt.show()

# %% [markdown]
# Find out what these cases are, from the picture, your records or a video. Copy the printed lines into the
# cell below, in place of the wines, and type a name between the empty quotation marks, or `?` if you cannot
# tell. Then **save the notebook**, and run on from here. For the wines, the published cultivars stand in for
# a person who answers.

# %%
ANSWERS = {
    "wine 38": "A",
    "wine 148": "C",
    "wine 91": "B",
    "wine 5": "A",
    "wine 125": "B",
    "wine 95": "B",
    # a second round, which it asked for after those six
    "wine 98": "B",
    "wine 68": "B",
    "wine 71": "B",
}

# %% tags=["hide-input"]
with plainly("ANSWERS"):
    if not isinstance(ANSWERS, dict):
        raise ValueError('ANSWERS must be a dictionary of ids and names: {"007": "walking"}.')
    given = {str(key): str(name or "").strip() for key, name in ANSWERS.items()}
    here = {row_of[key]: name for key, name in given.items() if key in row_of}
    namer.teach(list(namer.answers_), [None] * len(namer.answers_))  # forget an earlier run's
    namer.skip([row for row, name in here.items() if name == "?"])
    answered = {row: name for row, name in here.items() if name not in ("", "?")}
    namer.teach(list(answered), list(answered.values()))
if absent := [key for key in given if key not in row_of]:
    print(f"{len(absent)} answers, such as {absent[0]!r}, match no case here, and are not used.")

# %% [markdown]
# The classifier is taught those answers, and names every case.

# %% tags=["hide-input"]
if len(namer.classes_) < 2:
    print("Fewer than two names so far, so the clusters keep their numbers.")
    result, confidence = labels, model.predict_proba(X).max(axis=1)
else:
    result, confidence = namer.transduction_, namer.label_distributions_.max(axis=1)
    print(pd.crosstab(labels, result, rownames=["cluster"], colnames=["name"]))
    if data.y is not None:
        print(f"ARI of the names against the labels: {adjusted_rand_score(data.y, result):z.2f}")
    if unasked := sorted(set(labels.tolist()) - set(labels[list(answered)].tolist())):
        print("No answer yet in these clusters, so distrust their names:", *unasked)
    print("To improve the names, add these to ANSWERS:")
    ask(namer.query(3))
print(f"{np.sum(confidence < 0.8)} of {len(X)} cases have a confidence below 0.8.")

# %% [markdown]
# The table shows how the names fall across the clusters. With only two or three answers for each name, they
# can be less accurate than the clusters were, so go on adding answers until a new round changes few
# names. A wrong answer is mended by typing over it.
#
# The **confidence** of a name is the model's probability for it, *among the names that you have given*: a
# kind that you have never named gets another's name, however sure it looks. Until there are names, the
# confidence is the case's membership of its cluster, from `predict_proba`. That tells the core of a cluster
# from its border, but is not the chance that the cluster is real.

# %% [markdown]
# ## A log becomes a timeline
#
# If your file is a log, its windows are laid out along the clock, each as tall as it is sure. (The smart watch
# further down shows how that looks, and how to read it.) To add up the time, we count each window for
# the *step* between windows. Counting its whole length would count the overlaps several times.

# %% alt="For a sensor log, a strip for each recording, coloured along the clock."
if KIND == "log":
    plots.plot_timeline(data, result, confidence=confidence)
    spent = pd.Series(result).value_counts() * data.step / 60
    print(spent.round(1).to_frame("minutes"))
else:
    print("This step does not apply: only a log has a timeline.")
plt.show()

# %% [markdown]
# ## Save a table that joins back onto yours
#
# The table has a row for each case: its id, its name or cluster, its confidence, and the coordinates drawn
# above. A window also has its file, wearer, start and end. A row that was dropped keeps its place, with a note. The table goes into
# the folder where the notebook runs, under the first name that is free, so a second run never replaces the
# first. (The examples' tables go to the temporary folder.)

# %%
source = Path(PATH) if isinstance(PATH, str | Path) else Path("my_data")
folder = Path(scratch.name if source in (WINE, ARROWS, MOTIONS) else ".")
ending = "xlsx" if len(X) <= 50_000 else "csv"
candidates = (folder / f"{source.stem}_clusters_{j}.{ending}" for j in itertools.count(1))
saved = next(path for path in candidates if not path.exists())
save_clusters(saved, data, result, coordinates, confidence=confidence)
print(f"Saved {saved.name}")

# %% [markdown]
# Up to 50,000 cases the file is xlsx, in which ids stay text. A spreadsheet that opens a CSV file turns
# `007` into `7`.
#
# **That completes the route for your file.** The rest of the chapter is two worked examples and the
# exercises, which have data of their own.
#
# ## Example: series take the same steps
#
# `ARROWS` holds the outlines of stone arrowheads of three styles, each unrolled into a series with
# one channel. `MOTIONS` holds ten-second recordings from a smart watch, with six channels, of four
# activities. This time we give the number of clusters. **Predict** which of the two sets
# suits the rival's summary features better.

# %%
examples = {"arrowheads": load_series(ARROWS), "motions": load_series(MOTIONS)}

# %%
table = {}
for name, example in examples.items():
    count = len(set(example.y))
    found = DiffusionClustering(count).fit_predict(example.X)
    table[name] = {
        "true k": count,
        "suggested k": DiffusionClustering().fit(example.X).n_clusters_,
        "ARI, diffusion": adjusted_rand_score(example.y, found),
        "ARI, rival": adjusted_rand_score(example.y, rival(example.X, count)),
    }
pd.DataFrame.from_dict(table, orient="index").round(2)

# %% [markdown]
# Activities differ in how hard the arm moves, and summary features see much of that. Arrowheads differ
# in *shape*, of which the summaries keep almost nothing. The suggested $k$ is too high for the arrowheads:
# `"auto"` finds the clearest split of the graph, which may be finer or coarser than the one that people
# have named. The members show what tells three clusters apart.

# %% alt="Three panels, each with the most and the least typical outline of one cluster of arrowheads. The typical ones have two humps. One has a bump in the dip between them, and the other two are much alike. One least typical outline has quite another shape."
arrows = examples["arrowheads"]
found = DiffusionClustering(3).fit_predict(arrows.X)
show_members(arrows.X, extremes(arrows.X, found), ["unrolled outline"])
plt.show()

# %% [markdown]
# One least typical outline resembles none of the others: every case must go into some cluster,
# whether it fits or not. One typical outline has a bump in the dip between its humps, but the other
# two are much alike. That is a warning, so we test these clusters, and try other starts of k-means.

# %%
fits = [DiffusionClustering(3, random_state=seed).fit(arrows.X) for seed in range(10)]
aris = [adjusted_rand_score(arrows.y, fit.labels_) for fit in fits]
stability = cluster_stability(fits[0], arrows.X).mean(axis=0)
print(f"lowest stability of a cluster: {stability.min():.1f}")
print(f"ARI over ten seeds: from {min(aris):.1f} to {max(aris):.1f}")

# %% [markdown]
# The score in the table was partly luck: with some seeds, k-means settles on a much poorer split. The
# stability, at about a half, warns of that without any labels.
#
# ## Example: a smart watch's log
#
# A phone app exports one long table of times and readings. We imitate one, `WATCH`, by joining the
# watch recordings end to end, in bouts of 50 seconds, with a dropout of half a minute in the middle.

# %% tags=["given", "hide-input"]
motions = load_series(MOTIONS)
bouts = np.arange(40).reshape(8, 5)[[0, 4, 2, 5, 6, 1, 7, 3]].ravel()
readings = pd.DataFrame(np.hstack(motions.X[bouts]).T, columns=["ax", "ay", "az", "gx", "gy", "gz"])
readings["activity"] = np.repeat(motions.y[bouts], 100)
readings["time (s)"] = np.arange(4000) / 10 + 30 * (np.arange(4000) >= 2000)
WATCH = Path(scratch.name) / "watch.csv"
readings.to_csv(WATCH, index=False)

# %% [markdown]
# `window_log` puts the readings on an even clock and cuts windows, none of which spans the dropout.
# Choose a window long enough to hold a few repetitions of the movement.

# %% alt="A strip of about seven minutes, coloured by cluster in long blocks, with a blank for the dropout in the middle."
watch = window_log(WATCH, seconds=4, overlap=0.75)
found = DiffusionClustering(4).fit_predict(watch.X)
found = match_clusters(watch.y, found)  # renumbered, for the next figure's colours
plots.plot_timeline(watch, found, title="Example: a smart watch")
plt.show()

# %% [markdown]
# The model never saw the clock. So long blocks of one colour are a good sign, and colours that flicker
# suggest one activity shared between two clusters. (Only blocks much longer than a window count: windows
# that overlap are bound to be alike.) A blank is a dropout.
#
# Now we name it. The classifier chooses twelve windows, and the watch's published labels stand in for
# a wearer who remembers.

# %% alt="The same strip, coloured by the names badminton, running, standing and walking. It is highest for running and badminton, lower for standing, and lowest for a few wrongly named windows."
watcher = DiffusionClassifier().fit(watch.X)
rows = watcher.query(12)
named = watcher.teach(rows, watch.y[rows]).transduction_
print(f"{np.mean(named == watch.y):.0%} of the windows are named as published.")
sure = watcher.label_distributions_.max(axis=1)
plots.plot_timeline(watch, named, confidence=sure, title="Example: the same log, named")
plt.show()

# %% [markdown]
# The strip is low where the classifier is unsure. Those are the windows to ask about next.
#
# ### How to draw the halves of a log
#
# Here is the watch log again, in windows that overlap by nine tenths. To measure stability we can draw
# each half as single windows, or as whole stretches of time. **Predict** which scores higher.

# %%
dense = window_log(WATCH, seconds=5, overlap=0.9)
fitted = DiffusionClustering(4).fit(dense.X)
for name, drawn in {"single windows": None, "whole stretches": stretches(dense)}.items():
    score = np.nanmean(cluster_stability(fitted, dense.X, drawn, repeats=5))
    print(f"Halves drawn as {name}: mean stability {score:.2f}")

# %% [markdown]
# Single windows flatter the clusters. Leave one out, and its neighbours still hold nearly all of its
# samples, so the model has as good as seen it. Whole stretches ask about *another* minute. That score is
# lower, and rightly so, for this log has only two bouts of each activity, however many windows we cut.
#
# ## Takeaways
#
# - Say what one case is, check what was read, and look at the scale before you cluster. Those steps define
#   "similar", and no later step can repair them.
# - The suggested $k$ is a suggestion. Believe a cluster when you can name its members, when it comes back
#   for wearers or stretches of time that were left out, and after you have run a simple rival.
# - A few answers turn clusters into names. Keep the answers by id, and save how sure each name is.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 11.1: Minutes from windows
#
# A log is cut into windows of 8 seconds that overlap by three quarters. One cluster has 450 windows.
# How many minutes were spent in it?

# %% tags=["solution"]
# BEGIN SOLUTION
minutes = 450 * 8 * (1 - 3 / 4) / 60
# END SOLUTION

# %%
check("11.1", minutes)

# %% [markdown] tags=["solution"]
# A new window starts every 2 seconds, so 450 of them stand for 900 seconds, or 15 minutes. Adding up
# their lengths would give an hour.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.2: Stability by hand
#
# Write `best_jaccard(old, new, j)`. The arrays `old` and `new` hold two clusterings of the same cases.
# Return the Jaccard index of the old cluster `j` with the most similar new cluster. What does a cluster
# score if it is split into equal halves? And if it is merged with another of its own size?


# %% tags=["solution"]
def best_jaccard(old, new, j):
    # BEGIN SOLUTION
    A = old == j
    return max((A & (new == c)).sum() / (A | (new == c)).sum() for c in np.unique(new))
    # END SOLUTION


# %%
check("11.2", best_jaccard)

# %% [markdown] tags=["solution"]
# One half in both cases, which is why a stability near a half means that the cluster has lost its
# identity. We must try every new cluster, because the numbers of two clusterings are unrelated.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.3: Smooth the timeline
#
# People do not change activity every second. Write `smooth(labels, reach)`, which gives each window the
# commonest cluster among itself and up to `reach` windows on either side. In a tie take the lowest
# number. Then try it on `found`, the clusters of the watch log, with a reach of 3, 10 and 60.
# What happens to the ARI against `watch.y`, and why?


# %% tags=["solution"]
def smooth(labels, reach):
    # BEGIN SOLUTION
    nearby = (labels[max(i - reach, 0) : i + reach + 1] for i in range(len(labels)))
    return np.array([np.bincount(part).argmax() for part in nearby])
    # END SOLUTION


# %%
check("11.3", smooth)

# %% tags=["solution"]
for reach in 0, 3, 10, 60:
    score = adjusted_rand_score(watch.y, smooth(found, reach))
    print(f"reach {reach:2}: ARI {score:.2f}")

# %% [markdown] tags=["solution"]
# A short reach removes stray windows. A reach longer than the bouts erases real ones. Take the
# commonest cluster and never the mean, since cluster 1 does not lie between clusters 0 and 2. On a real
# log, smooth each unbroken stretch on its own.

# %% [markdown]
# ## Quiz

# %% [markdown] tags=["quiz"]
# **1.** A table gives people's heights in metres and their incomes in euros. You cluster it with
# `METRIC = "euclidean"`.
# What do the clusters mean?

# %% [markdown] tags=["solution"]
# They are bands of income. The variance of income is many millions of times that of height, so height has no say
# in any distance. With `"auto"`, the model would put the two on one scale, unless income alone fell into
# much clearer groups.

# %% [markdown] tags=["quiz"]
# **2.** Twenty people wore a sensor. Your six clusters are very stable when you draw single windows, and
# dissolve when you draw whole wearers. What have you probably found?

# %% [markdown] tags=["solution"]
# People, rather than activities. A random half of the windows still holds all twenty people, so clusters
# that depend on who took part survive. Count each cluster's windows by wearer to confirm it.

# %% [markdown] tags=["quiz"]
# **3.** The rival agrees with the diffusion clusters almost perfectly. Was the diffusion map wasted?

# %% [markdown] tags=["solution"]
# No. Two methods with different assumptions found the same groups, which is evidence for them. And you
# can now describe those groups by a few features that anyone can compute.

# %% [markdown]
# ## Sources
#
# Full references are in the [bibliography](../book/bibliography.md).
#
# - Hennig (2007): the stability of each cluster, measured by the Jaccard index.
# - The wines are by Forina and colleagues, from the UCI repository, and come with scikit-learn
#   (Pedregosa et al., 2011).
# - ArrowHead is from the UCR archive (Dau et al., 2019) and BasicMotions from the UEA archive (Bagnall et
#   al., 2018). Both come with aeon (Middlehurst et al., 2024).
