"""What a service asks of `ma.Policy`, and `ma.advise`."""

import math
import pickle
import random
from collections import Counter

import manyarms as ma
import numpy as np
import pandas as pd
import pytest
from samples import First, Greedy

MEANS = {"red": 0.3, "green": 0.6, "blue": 0.45}
CLICKS = pd.DataFrame({
    "variant": ["plain", "bold", "plain", "bold"], "shown": [900, 850, 950, 990],
    "clicks": [41, 46, 44, 55],
})


def serve(policy, rounds, **keys):
    nature = random.Random(1)
    made = []
    for _ in range(rounds):
        made.append(policy.numbered_choice(with_chance=True, **keys))
        policy.get_reward(made[-1][1], nature.random() < MEANS.get(made[-1][1], 0.9))
    return made


@pytest.mark.parametrize("spec", ["Thompson", "klUCB", "Exp3(gamma=0.1)", "GLR(horizon=3000)"])
def test_logged_chances_give_each_arms_true_mean(spec):
    policy = ma.Policy(spec, list(MEANS), least_chance=0.1, seed=3)
    made = serve(policy, 3000)
    log = policy.log()
    assert list(log[["number", "arm", "propensity"]].itertuples(index=False, name=None)) == made
    assert log["propensity"].min() >= 0.1
    for arm, mean in MEANS.items():
        weights = (log["arm"] == arm) / log["propensity"]
        for values, truth in (weights, 1), (weights * log["reward"], mean):
            assert abs(values.mean() - truth) < 4 * values.sem()


def test_chances_are_the_posteriors_and_reading_them_changes_nothing():
    policy, twin = (ma.Policy("Thompson", 2, least_chance=0.1, seed=1) for _ in range(2))
    for each in policy, twin:
        each.get_rewards([0, 0], [1, 1])
    # A Beta(3, 1) draw beats a uniform one with chance 3/4.
    assert list(policy.chances()) == pytest.approx([0.7, 0.3], abs=0.015)
    assert list(policy.chances(available=[1])) == [0, 1]
    assert pickle.dumps(policy) == pickle.dumps(twin)
    assert [policy.choice() for _ in range(50)] == [twin.choice() for _ in range(50)]
    greedy = ma.Policy("EpsilonGreedy(epsilon=0.3)", 3)
    greedy.get_rewards([0, 1, 2], [0, 1, 0])
    assert list(greedy.chances()) == pytest.approx([0.1, 0.8, 0.1])


@pytest.mark.parametrize("spec", ["Thompson", "SWklUCB(tau=500)", "GLR(horizon=1000)"])
def test_arms_come_and_go_and_a_seeded_policy_still_goes_on_exactly(spec):
    policy = ma.Policy(spec, list(MEANS), least_chance=0.02, seed=5)
    serve(policy, 30)
    some = serve(policy, 30, available=["red", "blue"])
    assert {arm for _, arm, _ in some} == {"red", "blue"}
    late, arm = policy.numbered_choice(available=["green"])
    policy.add_arm("pink")
    policy.retire("green")
    policy.get_reward(arm, 1, choice=late)
    policy.get_rewards(["red", "blue"], [3, 4], counts=[10, 10])
    counts = Counter(arm for _, arm, _ in serve(policy, 150))
    assert counts.most_common(1)[0][0] == "pink" and "green" not in counts
    serve(policy, 3, available=["red", "pink"])
    policy.save("policy.json")
    loaded = ma.Policy.load("policy.json")
    assert loaded.summary.equals(policy.summary)
    assert serve(loaded, 30) == serve(policy, 30)
    policy.add_arm("green")
    assert policy.chances()["green"] >= 0.02


def test_a_policy_that_cannot_keep_off_an_arm_can_still_retire_one():
    policy = ma.Policy(First, 2)
    with pytest.raises(ma.BadInput, match="can't keep off"):
        policy.choice(available=[1])
    policy.add_arm()
    policy.retire(0)
    assert (policy.arms, policy.choice()) == ([0, 1, 2], 1)


def test_rows_in_bulk_teach_what_a_loop_does():
    stream = np.random.default_rng(1)
    arms, rewards = stream.choice(list(MEANS), 300), stream.random(300)
    bulk, loop = (ma.Policy("SWUCB(tau=100)", list(MEANS)) for _ in range(2))
    bulk.get_rewards(pd.Series([*arms, "red"]), [*rewards, None])
    for arm, reward in zip(arms, rewards):
        loop.get_reward(arm, reward)
    assert bulk.indexes().equals(loop.indexes()) and bulk.summary.equals(loop.summary)
    counted = ma.Policy("SWklUCB(tau=1000)", ["plain", "bold"])
    counted.get_rewards(CLICKS["variant"], CLICKS["clicks"], CLICKS["shown"])
    advice = ma.advise(CLICKS, counted.spec, arm="variant", reward="clicks", count="shown")
    assert list(counted.indexes()) == pytest.approx(advice.data["indexes"])


def test_the_summary_has_intervals_and_open_choices():
    stats = pytest.importorskip("scipy.stats")
    policy = ma.Policy("UCB", list(MEANS))
    policy.get_rewards(["red", "green"], [7, 0], counts=[50, 10])
    assert policy.choice() == "blue"
    summary = policy.summary
    assert (list(summary["pulls"]), list(summary["open"])) == ([50, 10, 0], [0, 0, 1])
    for arm, ones, pulls in ("red", 7, 50), ("green", 0, 10):
        wilson = stats.binomtest(ones, pulls).proportion_ci(method="wilson")
        expected = pytest.approx([ones / pulls, *wilson])
        assert list(summary.loc[arm, "mean":"interval_high"]) == expected
    assert math.isnan(summary["mean"]["blue"])
    policy = ma.Policy("UCB", 1, family="Gaussian(sigma=1)")
    policy.get_rewards([0] * 5, [1, 2, 3, 4, 5])
    student = stats.t.interval(0.95, 4, 3, stats.sem([1, 2, 3, 4, 5]))
    assert list(policy.summary.loc[0, "interval_low":"interval_high"]) == pytest.approx(student)


def test_what_a_service_gets_wrong_changes_nothing():
    policy = ma.Policy("Thompson", list(MEANS), least_chance=0.3)
    policy.retire("blue")
    policy.add_arm("pink")
    exp3 = ma.Policy("Exp3(gamma=0.1)", 2)
    before = pickle.dumps([policy, exp3])
    for words, call in [
        ("row 1.*reward 2", lambda: policy.get_rewards(["red", "red"], [1, 2])),
        ("row 0.*count of 3", lambda: policy.get_rewards(["red"], [4], [3])),
        ("whole number", lambda: policy.get_rewards(["red"], [1], [2.5])),
        ("equally long", lambda: policy.get_rewards(["red"], [1, 0])),
        ("no arm 'grey'", lambda: policy.get_rewards(["red", "grey"], [1, 0])),
        ("a number for each row", lambda: policy.get_rewards(["red"], ["yes"])),
        ("is retired", lambda: policy.choice(available=["blue"])),
        ("one arm or more", lambda: policy.choice(available=[])),
        ("one arm or more", lambda: policy.choice(available="red")),
        ("already has", lambda: policy.add_arm("red")),
        ("from 0 to 1/4", lambda: policy.add_arm("grey")),
        ("last arm", lambda: ma.Policy("UCB", 1).retire(0)),
        ("didn't make", lambda: exp3.get_rewards([0], [1])),
        ("fixed set of arms", exp3.add_arm),
    ]:
        with pytest.raises(ma.BadInput, match=words):
            call()
    assert pickle.dumps([policy, exp3]) == before
    assert policy.choice() in ("red", "green", "pink")


def test_advise_takes_a_frame_or_a_path():
    keys = {"policy": "Thompson", "arm": "variant", "reward": "clicks", "count": "shown"}
    CLICKS.to_csv("ab.csv", index=False)
    advice = ma.advise(CLICKS, **keys)
    assert advice.summary.equals(ma.advise("ab.csv", **keys).summary)
    assert list(advice.summary["mean"]) == [85 / 1850, 101 / 1840]
    assert advice.chances["bold"] == pytest.approx(0.893, abs=0.015)  # By quadrature.
    floored = ma.advise(CLICKS, **{**keys, "policy": "EmpiricalMeans"}, least_chance=0.1)
    assert dict(floored.chances) == pytest.approx({"plain": 0.1, "bold": 0.9})
    assert ma.advise(CLICKS, **keys, available=["plain"]).arm == "plain"
    with pytest.raises(ma.BadInput, match="no column named 'arm'"):
        ma.advise(CLICKS, "Thompson")


def test_advise_says_whether_to_stop():
    log = CLICKS.assign(shown=10 * CLICKS["shown"], clicks=10 * CLICKS["clicks"])
    keys = {"policy": "UCB", "arm": "variant", "reward": "clicks", "count": "shown"}
    assert ma.advise(log, **keys).stopping is None
    found = ma.advise(log, **keys, delta=0.05, epsilon=0.005).stopping
    assert (found["stop"], found["leader"], found["rival"]) == (True, "bold", "plain")


def test_advise_gives_arms_back_as_the_frame_has_them():
    log = pd.DataFrame({"arm": [7, 9, 7, 9], "reward": [0, 1, 0, 0]})
    advice = ma.advise(log, (Greedy, {"epsilon": 0}), draws=20)
    assert (advice.arm, dict(advice.chances)) == (9, {7: 0, 9: 1})


class Counts:
    """It explores for its first 30 choices, and then commits to arm 0."""

    def __init__(self, arms):
        self.arms, self.t = arms, 0

    def choice(self):
        self.t += 1
        return self.t % self.arms if self.t <= 30 else 0

    def get_reward(self, arm, reward):
        pass


def test_a_least_chance_uses_up_no_schedule():
    policy = ma.Policy(Counts, 3, least_chance=1e-9, seed=1)
    assert [policy.choice() for _ in range(33)] == [1, 2, 0] * 10 + [0] * 3
    assert list(policy.log()["propensity"]) == pytest.approx([1 - 2e-9] * 33, abs=1e-12)


def test_a_chance_uses_up_no_schedule():
    policy = ma.Policy(Counts, 3, seed=1)
    made = [policy.choice(with_chance=True) for _ in range(3)]
    policy = pickle.loads(pickle.dumps(policy))
    assert [*made, policy.choice(with_chance=True)] == [(1, None), (2, None), (0, None), (1, None)]
