import numpy as np
import pytest
from scipy import special
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from empirical import Pooled, TorchFedAvg, TrainingSet
from empirical.audit.models.choice import choose_model, row_losses
from empirical.audit.models.logistic import fedavg_round
from symbolic.errors import InputError


def three_classes():
    """The last client has one row, and so one class."""
    labels = np.arange(61) % 3
    features = 3 * np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.3, (61, 3))
    starts, weights = np.array([0, 30, 60, 61]), np.array([0.45, 0.45, 0.1])
    return TrainingSet(
        features=features, labels=labels, starts=starts, weights=weights, classes=3, seed=1
    )


def error_rate(model, **settings):
    training = three_classes()
    predict = choose_model(model, settings)[0](training)
    return row_losses(predict(training.features), training.labels, 3, "zero-one").mean()


@pytest.mark.parametrize(
    "model", ["logistic", "svm", LogisticRegression(), LinearSVC(), Pooled(LogisticRegression())]
)
def test_models_learn_three_classes_though_a_client_has_one(model):
    assert error_rate(model) == 0


def test_the_svm_takes_a_kernel():
    assert error_rate("svm", gamma=0.2, dimension=50, step=0.05) == 0


def test_a_torch_module_with_batch_norm_learns_and_leaves_the_global_seed_alone():
    torch = pytest.importorskip("torch")

    def factory(features, classes):
        return torch.nn.Sequential(torch.nn.BatchNorm1d(features), torch.nn.Linear(3, classes))

    state = torch.random.get_rng_state()
    assert error_rate(TorchFedAvg(factory, rounds=20, step=0.5)) == 0
    assert torch.equal(state, torch.random.get_rng_state())


def test_a_round_of_fedavg_against_plain_sgd():
    training = three_classes()
    start = np.random.default_rng(1).normal(size=(3, 3))
    expected = np.zeros((3, 3))
    for share, (rows, labels) in zip(training.weights, training.clients, strict=True):
        local = start.copy()
        for row, label in 2 * list(zip(rows, labels, strict=True)):
            local += 0.1 * np.outer(np.eye(3)[label] - special.softmax(local @ row), row)
        expected += share * local
    in_order = np.full(61, 1 - 1e-9)
    data = training.features, training.labels, training.starts, training.weights
    np.testing.assert_allclose(fedavg_round(start, *data, in_order, 2, 0.1), expected)


def test_the_server_averages_probabilities_with_the_clients_weights():
    training = three_classes()
    predict = choose_model(DummyClassifier(), {})[0](training)
    np.testing.assert_allclose(predict(training.features)[0], [0.4, 0.3, 0.3])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (KNeighborsClassifier(40), r"Pooled\(estimator\)"),
        (LinearRegression(), "is a regressor"),
        (LogisticRegression, "an instance of"),
        ("forest", "logistic"),
        (lambda training: lambda rows: np.full(len(rows), -1), "class index from 0 to 2"),
        (lambda training: lambda rows: rows * np.nan, "NaN"),
    ],
)
def test_an_unusable_model_names_its_cause(model, message):
    with pytest.raises(InputError, match=message):
        error_rate(model)


def test_the_log_loss_is_in_nats_and_needs_probabilities():
    labels = np.array([0, 1])
    losses = row_losses([[0.5, 0.5], [0.75, 0.25]], labels, 2, "log")
    np.testing.assert_allclose(losses, np.log([2, 4]))
    with pytest.raises(InputError, match="needs probabilities"):
        row_losses(labels, labels, 2, "log")


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("weights", "winner"), [([0.8, 0.1, 0.1], 0), ([0.4, 0.3, 0.3], 1)])
def test_the_svm_sides_with_the_greater_weight_of_clients(intercept, weights, winner):
    """Three clients of one row each. Only the intercept, or only the slope, can learn."""
    features = np.full((3, 1), 0.0 if intercept else 1.0)
    rows = {"features": features, "labels": np.array([0, 1, 1]), "starts": np.arange(4)}
    training = TrainingSet(**rows, weights=np.array(weights), classes=2, seed=0)
    predict = choose_model("svm", {"intercept": intercept})[0](training)
    assert predict(features).tolist() == [winner] * 3


def test_a_torch_round_against_the_weighted_gradients_of_the_clients():
    torch = pytest.importorskip("torch")

    def from_zero(features, classes):
        layer = torch.nn.Linear(features, classes, bias=False)
        torch.nn.init.zeros_(layer.weight)
        return layer

    training = three_classes()
    descents = [rows.T @ (np.eye(3)[y] - 1 / 3) / len(y) for rows, y in training.clients]
    model = 0.5 * np.average(descents, axis=0, weights=training.weights)
    predict = TorchFedAvg(from_zero, rounds=1, step=0.5)(training)
    expected = special.softmax(training.features @ model, axis=1)
    np.testing.assert_allclose(predict(training.features), expected, rtol=1e-5)


def test_the_logistic_model_against_gradient_descent_with_a_falling_step():
    """With one row a client, a round is one step along the weighted gradient."""
    rng = np.random.default_rng(0)
    features, labels, weights = rng.normal(size=(5, 2)), np.arange(5) % 3, rng.dirichlet([1] * 5)
    training = TrainingSet(
        features=features, labels=labels, starts=np.arange(6), weights=weights, classes=3, seed=0
    )
    rows, model = np.column_stack([features, np.ones(5)]), np.zeros((3, 3))
    for step in np.array([3, 2, 1]) / np.square(rows).sum(axis=1).mean():
        model += step * (weights * rows.T) @ (np.eye(3)[labels] - special.softmax(rows @ model, 1))
    predict = choose_model("logistic", {"rounds": 3, "step": 3})[0](training)
    np.testing.assert_allclose(predict(features), special.softmax(rows @ model, axis=1))
