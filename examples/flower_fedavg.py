"""Train logistic regression with Flower's FedAvg, and write a table of losses for fedgap.

    pip install flwr
    python examples/flower_fedavg.py losses.csv
    fedgap audit losses.csv

It needs only flwr, so it can run in an environment without fedgap. The clients are synthetic and
live in this process. To audit a federation of your own, keep some clients out of training, and
take over ``Site.evaluate`` and ``write_losses``.
"""

import csv
import json
import sys

import numpy as np
from flwr.client import NumPyClient
from flwr.common import EvaluateIns, ndarrays_to_parameters
from flwr.server import Server, SimpleClientManager
from flwr.server.client_proxy import ClientProxy
from flwr.server.strategy import FedAvg

KNOWN_CLIENTS, NEW_CLIENTS, FEATURES = 30, 30, 100
ROUNDS, LOCAL_STEPS, STEP = 20, 5, 0.5


class Site(NumPyClient):
    """A client with its own labelling rule. A known one holds out a quarter of its rows."""

    def __init__(self, number, *, known):
        rng = np.random.default_rng(number)
        size = 4 * rng.integers(6, 16)
        self.features = rng.normal(size=(size, FEATURES))
        rule = 1 + rng.normal(0, 1.5, FEATURES)
        self.signs = np.sign(self.features @ rule)
        self.roles = np.array(["held-out", "train", "train", "train"] if known else ["new"] * 4)
        self.roles = np.tile(self.roles, size // 4)

    def fit(self, parameters, config):
        weights = parameters[0]
        rows = (self.signs[:, None] * self.features)[self.roles == "train"]
        for _ in range(LOCAL_STEPS):
            weights = weights + STEP * (1 / (1 + np.exp(rows @ weights))) @ rows / len(rows)
        # FedAvg weighs clients by this count. At 1 they weigh equally, as they do in the audit.
        return [weights], 1, {}

    def evaluate(self, parameters, config):
        """Flower's metrics are scalars, so the rows' roles and losses travel as one string."""
        losses = (self.signs * (self.features @ parameters[0]) <= 0).astype(float)
        rows = list(zip(self.roles.tolist(), losses.tolist(), strict=True))
        return float(losses.mean()), len(losses), {"rows": json.dumps(rows)}


class LocalProxy(ClientProxy):
    """Hands the server's messages to a client in this process, in place of a network."""

    def __init__(self, name, site):
        super().__init__(name)
        self.client = site.to_client()

    def get_properties(self, ins, timeout, group_id):
        return self.client.get_properties(ins)

    def get_parameters(self, ins, timeout, group_id):
        return self.client.get_parameters(ins)

    def fit(self, ins, timeout, group_id):
        return self.client.fit(ins)

    def evaluate(self, ins, timeout, group_id):
        return self.client.evaluate(ins)

    def reconnect(self, ins, timeout, group_id):
        raise ConnectionError("a client in this process has no connection to renew")


def train(clients):
    manager = SimpleClientManager()
    for client in clients:
        manager.register(client)
    start = ndarrays_to_parameters([np.zeros(FEATURES)])
    strategy = FedAvg(fraction_evaluate=0, accept_failures=False, initial_parameters=start)
    server = Server(client_manager=manager, strategy=strategy)
    server.fit(ROUNDS, timeout=None)
    return server.parameters


def write_losses(path, clients, parameters):
    """One line for each row of each client, all under the same final model."""
    with open(path, "w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["client", "role", "loss"])
        for client in clients:
            reply = client.evaluate(EvaluateIns(parameters, {}), timeout=None, group_id=None)
            table.writerows([client.cid, *row] for row in json.loads(reply.metrics["rows"]))


def main(path="losses.csv"):
    clients = [
        LocalProxy(f"site-{number}", Site(number, known=number < KNOWN_CLIENTS))
        for number in range(KNOWN_CLIENTS + NEW_CLIENTS)
    ]
    write_losses(path, clients, train(clients[:KNOWN_CLIENTS]))
    print(f"Wrote {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
