"""Contextual classes. Each run imports this file again, so it imports little."""

import numpy as np

THETA = [1, -2, 0, 0, 0.5]


class Knowing:
    """It plays the best row, and fails unless each reward is that of the context it comes with."""

    def __init__(self, arms, dimension, sign=1):
        assert dimension == len(THETA)
        self.sign, self.seen = sign, []

    def choice(self, context):
        assert not context.flags.writeable and (context[:, -1] == 1).all()
        self.seen.append(context)
        return np.argmax(self.sign * context @ THETA)

    def get_reward(self, arm, reward, context):
        assert (context == self.seen.pop(0)).all()
        assert abs(context[arm] @ THETA - reward) < 1e-7


class Ridge:
    """Greedy, with a model for each arm of one context."""

    def __init__(self, arms, dimension):
        self.grams = np.array([np.eye(dimension)] * arms)
        self.sums = np.zeros((arms, dimension, 1))

    def choice(self, context):
        rows = np.broadcast_to(context, self.sums.shape[:2])
        return np.argmax((np.linalg.solve(self.grams, self.sums)[..., 0] * rows).sum(axis=1))

    def get_reward(self, arm, reward, context):
        row = context[arm] if context.ndim == 2 else context
        self.grams[arm] += np.outer(row, row)
        self.sums[arm, :, 0] += (reward - 0.5) * row


class Reading:
    """It fails unless the rows come as the tests' table has them, and plays the first label."""

    def __init__(self, arms):
        size = np.array([1, 2, 3, 4, 5, 9])
        size = (size - size.mean()) / size.std()
        colours = [np.array(list("rgrbgr")) == colour for colour in "rgb"]
        self.rows = list(np.column_stack([size, [0] * 6, *colours, [1] * 6]))

    def choice(self, context):
        return 0

    def get_reward(self, arm, reward, context):
        assert np.allclose(context, self.rows.pop(0), rtol=1e-14, atol=1e-15)


class Stepping:
    """It needs a row for each arm, and plays them in turn for its first 30 choices."""

    def __init__(self, arms, dimension, flaw="none"):
        self.theta, self.t, self.flaw = np.zeros(dimension), 0, flaw

    def choice(self, context):
        self.t, self.last = self.t + 1, context
        arms, dimension = context.shape
        assert self.flaw != "intercept" or context[0, -1] != 1
        return self.t % arms if self.t <= 30 else (context @ self.theta).argmax()

    def get_reward(self, arm, reward, context):
        x = (self.last if self.flaw == "last" else context)[arm]
        self.theta += (reward - x @ self.theta) * x / 4

    def index_at(self, arm, t, context):
        return context[arm] @ self.theta
