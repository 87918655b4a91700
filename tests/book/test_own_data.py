"""Chapter 11 takes a reader's file to a saved table when only its settings are changed."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from helpers import score_clustering
from helpers.course.chapters import chapter_paths

RNG = np.random.default_rng(0)
GROUP = RNG.permutation(60) % 2
WAVES = np.sin(np.arange(30) / 3) * (1 - 2 * GROUP[:, None]) + 5 * GROUP[:, None]
WAVES = (WAVES + RNG.normal(0, 0.1, WAVES.shape)).round(3)
DAYS = pd.date_range("2024-01-01", periods=60)
BIRDS = pd.DataFrame({"id": [f"{i:03}" for i in range(60)], "island": np.array(["A", "B"])[GROUP]})
BIRDS = BIRDS.assign(mass=1000 * WAVES[:, 0], bill=WAVES[:, 1], site=np.arange(60) % 6)
BIRDS.loc[[3, 40], "mass"] = np.nan
SURVEY = pd.DataFrame(RNG.integers(1, 3, (60, 20)) + 3 * GROUP[:, None], columns=range(1, 21))

#: A file's table, its kind, the options, and the ids that the saved table must have.
TABLES = {
    "empty cells and text": (
        BIRDS,
        "points",
        {"missing": "drop", "columns": ["mass", "bill", "island"]},
        BIRDS["id"],
    ),
    "questionnaire": (SURVEY.add_prefix("Q"), "points", {}, range(60)),
    "daily rows": (
        pd.DataFrame({"date": DAYS, "steps": WAVES[:, 0], "sleep": WAVES[:, 1]}),
        "points",
        {"id": "date"},
        DAYS.date,
    ),
    "series in columns": (
        pd.DataFrame(WAVES.T, DAYS[:30]).add_prefix("meter ").reset_index(names="date"),
        "series",
        {"layout": "columns"},
        [f"meter {i}" for i in range(60)],
    ),
    "long series": (
        pd.DataFrame(
            [(f"s{i}", t, WAVES[i, t]) for i in range(60) for t in range(25 + i % 5)],
            columns=["id", "time", "x"],
        ),
        "series",
        {},
        [f"s{i}" for i in range(60)],
    ),
}

# Two minutes at 50 Hz: the wearer rests and walks in turn, for 30 seconds each.
T = np.arange(6000) / 50
WALKING = T // 30 % 2 == 1
XYZ = WALKING[:, None] * 3 * np.sin(12 * T[:, None] + [0, 1, 2]) + [0, 0, 9.8]
XYZ = (XYZ + RNG.normal(0, 0.05, XYZ.shape)).round(3)
JITTERED = T + np.r_[0, RNG.uniform(-0.002, 0.002, 5999)]
START = pd.Timestamp("2024-01-31 23:59:00")


def export(header, *clocks, values=XYZ, sep=",", end="\n"):
    rows = zip(*clocks, *values.T, strict=True)
    return header + "\n" + "".join(sep.join(map(str, row)) + end for row in rows)


def nanoseconds(origin, t):
    return origin + np.round(1e9 * t).astype(int)


def stamps(t):
    return (START + pd.to_timedelta(t.round(3), "s")).strftime("%Y-%m-%dT%H:%M:%S.%f").str[:-3]


#: Generated logs in the layouts of real exports: the text, the options, and where the clock starts.
LOGS = {
    "phyphox": (
        export(
            '"Time (s)",' + ",".join(f'"Acceleration {axis} (m/s^2)"' for axis in "xyz"),
            [f"{t:.9E}" for t in JITTERED],
        ),
        {},
        0,
    ),
    "Sensor Logger": (
        export("time,seconds_elapsed,z,y,x", nanoseconds(START.value, JITTERED), JITTERED),
        {},
        START.tz_localize("UTC"),
    ),
    "MetaWear": (
        export(
            "epoch (ms),time (01:00),elapsed (s),x-axis (g),y-axis (g),z-axis (g)",
            nanoseconds(START.value, T) // 10**6,
            stamps(T),
            T,
        ),
        {},
        START.tz_localize("UTC"),
    ),
    "Polar": (
        export(
            "Phone timestamp;sensor timestamp [ns];X [mg];Y [mg];Z [mg]",
            stamps(T),
            nanoseconds(599_634_513_112_000_000, T),
            values=(100 * XYZ).astype(int),
            sep=";",
        ),
        {},
        START,
    ),
    "ActiGraph": (
        export(
            "--- Data File Created By ActiGraph GT3X+ at 50 Hz ---\nSerial Number: X1\n"
            "Start Time 23:59:00\n-----\nAccelerometer X,Accelerometer Y,Accelerometer Z"
        ),
        {"rate": 50},
        0,
    ),
    "WISDM": (
        export(
            "",
            [33] * 6000,
            np.where(WALKING, "Walking", "Sitting"),
            nanoseconds(49 * 10**12, T),
            end=";\n",
        ),
        {"id": 0, "label": 1, "time": 2, "time_unit": "ns"},
        49_000,
    ),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter up to its worked examples, with some settings replaced."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    script = chapter_paths(["11"], ".py")[0].read_text(encoding="utf-8")

    def run(**settings):
        route, scope = script.partition("# ## Example:")[0], {"settings": settings}
        route = route.replace("\nclass Stop", "\nglobals().update(settings)\nclass Stop")
        route = route.replace(
            'with plainly("ANSWERS")', 'globals().update(settings)\nwith plainly("ANSWERS")'
        )
        route = route.replace("repeats=10", "repeats=2")
        with plt.rc_context():
            plt.switch_backend("agg")
            try:
                exec(route, scope)
            finally:
                scope["scratch"].cleanup()
        return scope

    return run


@pytest.mark.parametrize("name", TABLES)
def test_a_table_joins_back_and_nothing_is_overwritten(name, run, tmp_path, capsys):
    table, kind, options, ids = TABLES[name]
    table.to_csv("mine.csv", index=False)
    earlier = tmp_path / "mine_clusters_1.xlsx"
    earlier.write_bytes(b"an earlier run")
    scope = run(PATH="mine.csv", KIND=kind, OPTIONS=options, N_CLUSTERS=2)

    assert earlier.read_bytes() == b"an earlier run"
    assert "only a log has a timeline" in capsys.readouterr().out
    saved = pd.read_excel("mine_clusters_2.xlsx", dtype={"id": str})
    assert saved["id"].tolist() == list(map(str, ids))
    kept = saved["cluster"].notna()
    assert score_clustering(GROUP[kept], saved["cluster"][kept])["ARI"] == 1
    clustered = pdist(scope["model"].embedding_)
    np.testing.assert_allclose(pdist(saved.filter(like="coordinate")[kept]), clustered, atol=0.3)


@pytest.mark.parametrize("name", LOGS)
def test_a_devices_timeline_is_the_one_generated(name, run, tmp_path):
    text, options, origin = LOGS[name]
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    scope = run(PATH="mine.csv", KIND="log", OPTIONS=options | {"seconds": 2}, N_CLUSTERS=2)

    assert scope["data"].X.shape == (119, 3, 100)
    saved = pd.read_excel("mine_clusters_1.xlsx")
    if isinstance(origin, pd.Timestamp):
        starts = (pd.to_datetime(saved["start"], format="ISO8601") - origin).dt.total_seconds()
    else:
        starts = saved["start"] - origin
    np.testing.assert_allclose(starts, np.arange(119), atol=0.01)
    pure = np.arange(119) % 30 != 29  # the others span a change of activity
    assert score_clustering(np.arange(119)[pure] // 30 % 2, saved["cluster"][pure])["ARI"] == 1


def test_several_logs_and_groups_by_name(run):
    for i in range(2):
        log = pd.DataFrame(XYZ[:3000], columns=[*"xyz"]).assign(t_sec=T[:3000], subject=f"P{i}")
        log.to_csv(f"{i}.csv", index=False)
    scope = run(PATH=["0.csv", "1.csv"], KIND="log", OPTIONS={"seconds": 4}, GROUPS="subject")
    saved = pd.read_excel(scope["saved"])
    assert saved["wearer"].tolist() == scope["families"]().tolist() == ["P0"] * 29 + ["P1"] * 29


@pytest.mark.parametrize("ids", [False, True])
def test_answers_outlive_a_restart_and_a_reordered_file(run, ids):
    table = SURVEY.add_prefix("Q")
    table = table.assign(id=[f"P{i}" for i in range(60)]) if ids else table
    table.to_csv("mine.csv", index=False)
    first, truth = run(PATH="mine.csv", OPTIONS={}), np.array(["content", "not"])[GROUP]
    assert pd.read_excel(first["saved"])["cluster"].dtype == int  # the wines' answers name nothing
    answers = {first["keys"][row]: truth[row] for row in first["asked"]}
    answers[first["keys"][first["asked"][-1]]] = "?"

    order = np.random.default_rng(0).permutation(60)
    table.iloc[order, ::-1].to_csv("mine.csv", index=False)
    again = run(PATH="mine.csv", OPTIONS={}, ANSWERS=answers)
    assert sorted(order[list(again["namer"].answers_)]) == sorted(first["asked"][:-1])
    saved = pd.read_excel(again["saved"])
    assert saved["cluster"].tolist() == truth[order].tolist()
    assert saved["confidence"].between(0.5, 1).all()


def test_the_examples_answers_are_the_published_ones_to_its_questions(run):
    scope = run()
    keys, answers = scope["keys"], scope["ANSWERS"]
    assert answers.items() <= dict(zip(keys, scope["data"].y, strict=True)).items()
    first = {keys[row]: answers[keys[row]] for row in scope["asked"]}
    second = {keys[row] for row in run(ANSWERS=first)["namer"].query(3)}
    assert set(answers) == set(first) | second


def test_typical_members_are_typical_in_the_distance_that_was_clustered(run):
    points = np.random.default_rng(0).normal(size=(60, 3))
    points[:, 0] += 12 * GROUP
    scope = run(PATH=pd.DataFrame(points, columns=[*"abc"]), OPTIONS={}, N_CLUSTERS=2)
    assert scope["model"].preparation_ == "Columns as given."
    for cluster, pair in enumerate(scope["pairs"]):
        members = np.flatnonzero(scope["labels"] == cluster)
        far = squareform(pdist(points[members])).mean(axis=1)
        assert pair.tolist() == [members[far.argmin()], members[far.argmax()]]


def test_one_cluster(run, capsys):
    scope = run(PATH=SURVEY, OPTIONS={}, N_CLUSTERS=1)
    assert capsys.readouterr().out.count("does not apply: there is one cluster") == 3
    assert set(pd.read_excel(scope["saved"])["cluster"]) == {0}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"KIND": "logs"}, 'KIND must be "points"'),
        ({"OPTIONS": {"seconds": 4}}, "no option seconds=.*KIND"),
        ({"OPTIONS": "label"}, "OPTIONS must be a dictionary"),
        ({"PATH": ["a.csv", "b.csv"]}, "Only logs"),
        ({"PATH": "typo.csv"}, "No such file.*PATH"),
        ({"PATH": None}, "PATH must be"),
        ({"SHAPE_ONLY": True}, "series and logs"),
        ({"N_CLUSTERS": "three"}, "n_clusters must be.*N_CLUSTERS"),
        ({"ANSWERS": ["walking"]}, "ANSWERS must be a dictionary"),
        ({"GROUPS": "subject"}, "no column is called 'subject'.*GROUPS"),
    ],
)
def test_a_bad_setting_gets_a_plain_message(run, settings, message):
    with pytest.raises(Exception, match=message) as caught:
        run(**settings)
    assert caught.type.__name__ == "Stop"
