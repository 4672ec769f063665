"""FedAvg for a PyTorch module. Importing this does not import torch."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from empirical.audit.models.training_set import Predictor, TrainingSet
from symbolic.errors import InputError
from symbolic.parameters import Integers, Reals, require

PREDICTION_BATCH = 4096


@dataclass(frozen=True)
class TorchFedAvg:
    """Train ``factory(features, classes)``, a fresh module that returns one logit per class.

    In each round every client runs SGD on the cross-entropy, from the server's model. The server
    averages parameters and buffers. ``features`` is the size of the rows' second axis.
    """

    factory: Callable[[int, int], Any]
    _: KW_ONLY
    rounds: int = 10
    epochs: int = 1
    batch_size: int = 32
    step: float = 0.1

    def __post_init__(self) -> None:
        if hasattr(self.factory, "state_dict") or not callable(self.factory):
            raise InputError("TorchFedAvg takes a function (features, classes) -> a fresh module")
        for name in ("rounds", "epochs", "batch_size"):
            object.__setattr__(self, name, require(name, getattr(self, name), Integers(1, 10**6)))
        object.__setattr__(self, "step", require("step", self.step, Reals(0, 1e6, open_low=True)))

    def __call__(self, training: TrainingSet) -> Predictor:
        import torch

        from empirical.neural.averaging import average_state_dicts

        clients = [(_tensor(rows), torch.tensor(labels)) for rows, labels in training.clients]
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(training.seed)
            module = self.factory(training.features.shape[1], training.classes)
            for _ in range(self.rounds):
                server = average_state_dicts([module.state_dict()])
                states = []
                for rows, labels in clients:
                    module.load_state_dict(server)
                    self._train_locally(module, rows, labels)
                    states.append({name: v.clone() for name, v in module.state_dict().items()})
                module.load_state_dict(average_state_dicts(states, weights=list(training.weights)))
        module.eval()

        def predict(features: Any) -> Any:
            with torch.no_grad():
                logits = torch.cat([module(b) for b in _tensor(features).split(PREDICTION_BATCH)])
            return logits.double().softmax(dim=1).numpy()

        return predict

    def _train_locally(self, module: Any, rows: Any, labels: Any) -> None:
        import torch

        # BatchNorm cannot train on one row. Batches of even size avoid a last batch of one, and a
        # client with a single row uses the running statistics.
        batches = -(-len(rows) // self.batch_size)
        for _ in range(self.epochs):
            for batch in torch.randperm(len(rows)).tensor_split(batches):
                module.train(len(batch) > 1 or self.batch_size == 1)
                module.zero_grad()
                torch.nn.functional.cross_entropy(module(rows[batch]), labels[batch]).backward()
                with torch.no_grad():
                    for parameter in module.parameters():
                        if parameter.grad is not None:
                            parameter.sub_(parameter.grad, alpha=self.step)


def _tensor(features: Any) -> Any:
    import torch

    return torch.tensor(np.asarray(features), dtype=torch.get_default_dtype())
