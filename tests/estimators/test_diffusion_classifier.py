import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_wine, make_blobs, make_moons
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import DiffusionClassifier

X, MOON = make_moons(300, noise=0.05, random_state=0)
NAMES = np.array(["upper", "lower"])[MOON]


def answer(model, y, n):
    for _ in range(n):
        rows = model.query()
        model.teach(rows, y[rows])
    return model


@pytest.fixture
def model():
    return DiffusionClassifier().fit(X)


def test_before_any_answer_it_asks_but_does_not_predict(model):
    assert len(model.classes_) == 0 and (model.transduction_ == -1).all()
    assert set(MOON[model.query(2)]) == {0, 1}
    with pytest.raises(ValueError, match="no label yet"):
        model.predict(X)


@pytest.mark.parametrize("blank", [-1, None, np.nan, "", " ", pd.NA])
def test_labels_given_to_fit_equal_labels_taught(model, blank):
    y = [name if i < 10 else blank for i, name in enumerate(NAMES)]
    given = DiffusionClassifier().fit(X, y)
    assert_array_equal(given.transduction_, NAMES)
    assert_allclose(given.predict_proba(X), model.teach(range(10), NAMES[:10]).predict_proba(X))


def test_an_answer_can_be_corrected_or_withdrawn(model):
    right = answer(model, NAMES, 6).label_distributions_
    row = model.query()[0]
    assert model.teach(row, "typo").transduction_[row] == "typo"
    assert list(model.teach(row, NAMES[row]).classes_) == ["lower", "upper"]
    assert_allclose(model.teach([row], [None]).label_distributions_, right)
    assert model.query()[0] == row


def test_a_skipped_case_is_not_asked_again_and_the_questions_run_out(model):
    model.teach(range(290), NAMES[:290]).skip([290, 291])
    assert sorted(model.query(20)) == list(range(292, 300))
    assert len(model.skip(range(292, 300)).query(3)) == 0


def test_questions_go_beyond_the_landmarks_when_those_are_used_up():
    model = DiffusionClassifier(n_landmarks=40).fit(X)
    assert len(set(model.query(100))) == 100


@pytest.mark.parametrize(
    "rows, labels, message",
    [
        ([0, 1], ["upper"], "2 rows but 1 labels"),
        ([300], ["upper"], "from 0 to 299"),
        ([0.5], ["upper"], "row numbers"),
        ([5], [3], "text and some are numbers"),
    ],
)
def test_a_bad_answer_loses_none_of_the_others(model, rows, labels, message):
    before = dict(answer(model, NAMES, 4).answers_)
    with pytest.raises(ValueError, match=message):
        model.teach(rows, labels)
    assert model.answers_ == before


def test_rare_classes_are_found_without_being_named():
    X, y = make_blobs([1500, 300, 15, 15], centers=12 * np.eye(4), random_state=0)
    assert_array_equal(answer(DiffusionClassifier().fit(X), y, 10).transduction_, y)


def test_a_batch_is_varied():
    X, y = make_blobs(800, centers=15 * np.eye(8), random_state=0)
    assert len(set(y[DiffusionClassifier().fit(X).query(8)])) == 8


def test_digits_with_fifty_answers_one_wrong_one_and_honest_probabilities():
    X, y = load_digits(return_X_y=True)
    model = answer(DiffusionClassifier().fit(X), y, 50)
    accuracy = np.mean(model.transduction_ == y)
    assert accuracy > 0.93
    assert model.predict_proba(X).max(axis=1).mean() == pytest.approx(accuracy, abs=0.08)
    losses = []
    for row in list(model.answers_):
        losses.append(accuracy - np.mean(model.teach(row, (y[row] + 1) % 10).transduction_ == y))
        model.teach(row, y[row])
    assert np.mean(losses) < 0.03


def test_in_a_pipeline_it_names_new_cases():
    X, y = load_wine(return_X_y=True)
    few = np.where(np.arange(89) % 6, -1, y[::2])
    pipeline = make_pipeline(StandardScaler(), DiffusionClassifier()).fit(X[::2], few)
    assert pipeline.score(X[1::2], y[1::2]) > 0.88


def test_a_masked_label_is_no_answer():
    hidden = np.arange(len(X)) >= 9
    model = DiffusionClassifier().fit(X, np.ma.masked_array(MOON * ~hidden, hidden))
    assert model.answers_ == dict(enumerate(MOON[:9]))
    assert_array_equal(model.transduction_, MOON)


def test_teaching_needs_a_fit():
    with pytest.raises(NotFittedError):
        DiffusionClassifier().teach([0], [1])
