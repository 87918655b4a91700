"""The project's data, and the claims that the teaching guide makes of it."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from helpers import DiffusionClustering, kmeans
from helpers.course.project import make_project, project_key


def test_a_seed_fixes_the_data_and_another_changes_it():
    assert np.array_equal(make_project(3), make_project(3))
    keys = [project_key(seed) for seed in range(20)]
    assert len({key.y.tobytes() for key in keys}) == 20
    assert {key.y.max() + 1 for key in keys} == {3, 4, 5}
    assert {key.dead_channel for key in keys} == {0, 1, 2}


@pytest.mark.parametrize("seed", [None, -1, 1.5, "ada"])
def test_a_seed_that_the_marker_could_not_repeat_is_refused(seed):
    with pytest.raises((TypeError, ValueError), match="seed"):
        make_project(seed)


@pytest.mark.parametrize("seed", [0, 1, 12])
def test_the_marking_guide_is_true(seed):
    X, key = make_project(seed), project_key(seed)
    k = key.y.max() + 1
    assert X.std(axis=2).mean(axis=0).argmax() == key.dead_channel
    centred = X - X.mean(axis=2, keepdims=True)
    clean = np.delete(centred, key.dead_channel, axis=1)
    assert set(np.abs(clean).max(axis=(1, 2)).argsort()[-3:]) == set(key.glitches)

    clean, y = np.delete(clean, key.glitches, axis=0), np.delete(key.y, key.glitches)

    def score(data, truth, metric="auto"):
        return adjusted_rand_score(truth, DiffusionClustering(k, metric=metric).fit_predict(data))

    assert score(X, key.y) < 0.05
    assert score(np.delete(X, key.dead_channel, axis=1), key.y) < 0.05
    assert score(centred, key.y, "dtw") < 0.05
    assert min(score(centred, key.y), score(clean, y), score(clean, y, "dtw")) > 0.95
    assert adjusted_rand_score(y, kmeans(clean.reshape(len(y), -1), k).labels) < 0.65
    model = DiffusionClustering().fit(clean)
    control = DiffusionClustering().fit(np.random.default_rng(0).permuted(clean, axis=2))
    assert model.n_clusters_ == k
    assert max(control.gaps_.values()) < 2 and model.gaps_[k] > 10
    assert control.n_clusters_ == 1
