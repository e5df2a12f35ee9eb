"""Contextual problems, as seen by classes that know what each round must hold."""

import math

import numpy as np
import pandas as pd
import pytest

import manyarms as ma
from contextual_samples import THETA, Knowing, Reading, Ridge, Stepping

QUIET = "Gaussian(sigma=1e-9)"
DRAWN = dict(family=QUIET, features={"arms": 3, "dimension": 4}, intercept=True, theta=THETA)
SMALL = dict(horizon=40, repetitions=2, threads=1)


def regrets(results):
    return results.summary["mean_regret"].tolist()


def rewards(policy, **problem):
    return ma.run(policy, **{**SMALL, **problem}, trace=True).trace["reward"].tolist()


@pytest.mark.parametrize("more", [{}, {"delay": 3, "batch": 4, "shuffle": True}])
def test_a_reward_comes_with_its_own_context(more):
    assert regrets(ma.run(Knowing, **DRAWN, **SMALL, **more)) == [0]


def test_regret_is_against_each_round_and_contexts_are_paired():
    best = rewards(Knowing, **DRAWN)
    assert rewards(Knowing, **DRAWN, horizon=90, delay=5, batch=2, shuffle=True)[:40] == best
    worst = ma.run((Knowing, {"sign": -1}), **DRAWN, horizon=40, repetitions=1, trace=True)
    assert regrets(worst) == pytest.approx([sum(best) - worst.trace["reward"].sum()], abs=1e-6)


@pytest.mark.parametrize("family, means", [
    ("Gaussian", [1, -2, 0.25]), ("Bernoulli", [1 / (1 + math.exp(-x)) for x in (1, -2, 0.25)]),
])
def test_fixed_actions_pay_as_their_means_do(family, means):
    common = dict(family=family, shuffle=True, delay=2)
    rows = pd.DataFrame([[1, 0], [0, 1], [0.75, 0.25]], columns=["a", "b"])
    assert rewards("Uniform", features=rows, theta=[1, -2], **common) == rewards(
        "Uniform", means=means, **common
    )


def test_one_context_gives_each_arm_its_own_logistic_mean():
    context = {"arms": 2, "dimension": 1, "law": "Bernoulli(mean=0.25)"}
    r = ma.run("Uniform", context=context, intercept=True, theta=[[4, -1], [0, 0]], shuffle=True,
               horizon=10_000, repetitions=10, threads=1)
    high, low = (1 / (1 + math.exp(-x)) for x in (3, -1))
    gap = 0.25 * (high - 0.5) + 0.75 * (0.5 - low)
    assert regrets(r) == pytest.approx([10_000 * gap / 2], rel=0.015)


def test_a_drawn_theta_is_sparse_and_new_in_each_repetition():
    theta = {"law": "Constant(mean=1)", "sparsity": 2}
    problem = dict(family=QUIET, features=np.eye(6), theta=theta)
    supports = set()
    for repetition in range(3):
        trace = ma.run("Uniform", **problem, horizon=200, repetitions=3, trace=True,
                       trace_repetition=repetition).trace
        supports.add(frozenset(trace["arm"][trace["reward"] > 0.5]))
    assert len(supports) > 1 and {len(support) for support in supports} == {2}


TABLE = pd.DataFrame({
    "id": range(6), "size": [1, 2, 3, 4, 5, 9], "flat": 7, "colour": list("rgrbgr"),
    "kind": list("yyxxzy"),
})


def test_a_labelled_table_is_expanded_and_regret_counts_mistakes():
    labelled = {"file": TABLE, "label": "kind"}
    r = ma.run(Reading, labelled={**labelled, "order": "file"}, batch=2, repetitions=2, trace=True)
    assert regrets(r) == [3] and r.trace["reward"].tolist() == [1, 1, 0, 0, 0, 1]
    many = {"file": pd.concat([TABLE] * 10), "label": "kind"}
    paid = rewards("UniformOnSome(armIndexes=[0])", labelled=many, horizon=60)
    assert sum(paid) == 30 and paid != [1, 1, 0, 0, 0, 1] * 10
    assert rewards("UniformOnSome(armIndexes=[0])", labelled=many, horizon=20) == paid[:20]


@pytest.mark.parametrize("words, change", [
    ("only one of", {"means": [0.5]}),
    ("leave out zeros", {"zeros": 2}),
    ("leave out players", {"players": 2}),
    ("'theta' is missing", {"theta": None}),
    ("no family for contexts", {"family": "Gaussian(min=0)"}),
    ("give intercept = true", {"intercept": None}),
    ("from 1 to its length, 5", {"theta": {"sparsity": 6}}),
    ("beyond the limit", {"theta": [1e51, 0, 0, 0, 0]}),
    ("row 2 of features has 1", {"features": [[1, 2], [3]]}),
    ("two arms", {"features": [[1, 2, 3, 4]]}),
    ("'year' may be a feature", {"features": pd.DataFrame({"a": [0.5, 2], "year": [2020, 2024]})}),
    ("a list for each of the 3 arms", {"features": None, "context": DRAWN["features"]}),
    ("between the arms' rows", {"features": None, "context": {"correlation": 0.5}}),
    ("through a variable", {"sweep": {"dimension": [1, 2]}}),
    ("memory", {"features": {"arms": 10**5, "dimension": 4}, "delay": 10**8, "horizon": 10**9}),
])
def test_a_bad_problem_is_refused(words, change):
    with pytest.raises(ma.BadInput, match=words):
        ma.run("Uniform", **{**DRAWN, **change})


@pytest.mark.parametrize("words, table, keys", [
    ("'label' is missing", TABLE, {"label": None}),
    ("among columns", TABLE, {"columns": ["size", "kind"]}),
    ("has no label", TABLE.assign(kind=["x", "y", None, "x", "y", "x"]), {}),
    ("mixes numbers with 'NaN'", TABLE.assign(size=[None, 1, 2, 3, 4, 5]), {}),
    ("'size' has a different value in every row", TABLE, {"categorical": ["size"]}),
    ("'size' has a different value in every row", TABLE, {"label": "size"}),
    ("needs two arms", TABLE, {"label": "flat"}),
    ("has both 'y' and 'Y.'", TABLE.assign(kind=[*"yyxxz", "Y."]), {}),
    ("ends with 'Total'", TABLE.assign(colour=[*"rgrbg", "Total"]), {}),
    ("such as '1 kg'", TABLE.assign(size=[f"{n} kg" for n in (1, 2, 3, 4, 5, 5)]), {}),
    ("-999 lies outside", TABLE.assign(size=[1, 2, -999, 4, 5, 6]), {}),
])
def test_a_bad_table_is_refused(words, table, keys):
    with pytest.raises(ma.BadInput, match=words):
        ma.run("Uniform", labelled={"file": table, "label": "kind", **keys})


def test_a_column_in_categorical_is_taken_as_it_stands():
    table = TABLE.assign(kind=list("aAaAbb"), colour=list("rRrRgg"))
    labelled = {"file": table, "label": "kind", "categorical": ["kind", "colour"]}
    [problem] = ma.run("Uniform", labelled=labelled, repetitions=1).data["problems"]
    assert problem["arm_names"] == list("aAb") and problem["contexts"]["dimension"] == 6


def test_a_negative_label_counts_from_the_last_column():
    table = np.array([[0.5, 1, 7], [1.5, 1, 8], [2.5, 2, 7], [0.25, 2, 8]])
    r = ma.run("Uniform", labelled={"file": table, "label": -1}, repetitions=1)
    assert [float(name) for name in r.data["problems"][0]["arm_names"]] == [7, 8]


def test_a_trace_has_the_played_row():
    for more in {"delay": 2, "shuffle": True}, {"features": [[1, 2, 3, 4], [4, 0, 1, 2]]}:
        trace = ma.run("Uniform", **{**DRAWN, **more}, **SMALL, trace=True).trace
        rows = trace[[f"feature_{j}" for j in range(4)]].assign(intercept=1)
        assert trace.shape == (40, 9) and np.allclose(rows @ THETA, trace["reward"], atol=1e-7)


def test_a_compiled_class_plays_as_it_does_in_python():
    class Last:
        def __init__(self, arms):
            self.slope = 1.0

        def choice(self, context):
            return 1 if self.index_at(1, 0, context) > self.index_at(2, 0, context) else 2

        def get_reward(self, arm, reward, context):
            self.slope = reward * context[arm, 1]

        def index_at(self, arm, t, context):
            return self.slope * context[arm, 1]

    plain = rewards(Last, **DRAWN, delay=2)
    assert rewards(ma.jit(Last), **DRAWN, delay=2) == plain


def test_the_class_that_new_writes_plays_every_layout_and_learns(cli):
    cli("new", "policy", "Mine", "--contextual", "--python")
    checks = ma.check("Mine", plugins=["mine/mine.py"], only="learning", time_limit=60).checks
    assert set(checks["status"]) == {"ok"} and sum(checks["name"] == "learning") == 2


@pytest.mark.parametrize("flaw, last", [
    ("none", ["learning", "ok"]), ("last", ["learning", "warning"]),
    ("intercept", ["contexts", "failed"]),
])
def test_check_keeps_to_the_shape_that_a_class_takes(flaw, last):
    checks = ma.check((Stepping, {"flaw": flaw}), only="learning", time_limit=60).checks
    assert list(checks.iloc[-1][["name", "status"]]) == last


def test_an_online_class_has_indexes_and_keeps_its_schedule():
    p = ma.Policy(Stepping, list("abc"), dimension=1, intercept=False, least_chance=1e-9, seed=1)
    rows = pd.DataFrame({"x": [3, 1, 2]}, index=list("cab"))
    assert [p.choice(rows) for _ in range(4)] == list("bcab")
    p.get_reward("b", 1)
    assert dict(p.indexes(rows)) == {"a": 0.5, "b": 1, "c": 1.5}


@pytest.mark.parametrize("shape", [(2,), (3, 2)])
def test_rows_in_bulk_teach_what_a_loop_does(shape):
    stream = np.random.default_rng(4)
    arms, paid, xs = stream.integers(3, size=20), stream.random(20), stream.random((20, *shape))
    bulk, loop = (ma.Policy("LinUCB", 3, dimension=2, seed=1) for _ in range(2))
    bulk.get_rewards(arms, paid, contexts=xs)
    for arm, reward, x in zip(arms, paid, xs):
        loop.get_reward(arm, reward, context=x)
    bulk.save("p.json")
    for policy in bulk, ma.Policy.load("p.json"):
        assert list(policy.indexes(xs[0])) == list(loop.indexes(xs[0]))
        with pytest.raises(ma.BadInput, match="have had the shape"):
            policy.choice(np.ones((3, 2) if shape == (2,) else 2))
    bulk.choice(xs[1])
    assert list(bulk.log().filter(like="context_").iloc[0]) == list(xs[1].flat)


@pytest.mark.parametrize("shape", [(2,), (3, 2)])
def test_an_online_policy_keeps_its_contexts_across_a_save(shape):
    stream = np.random.default_rng(1)
    p, twin = ma.Policy(Ridge, 3, dimension=2), Ridge(3, 3)

    def whole(x):
        return np.concatenate([x, np.ones((*shape[:-1], 1))], axis=-1)

    waiting = []
    for t in range(30):
        x = stream.normal(size=shape)
        number, arm = p.numbered_choice(x)
        assert arm == twin.choice(whole(x))
        waiting.append((number, arm, x))
        if t % 3 == 2:
            number, arm, old = waiting.pop(0)
            p.get_reward(arm, t % 2, choice=number)
            twin.get_reward(arm, t % 2, whole(old))
            p.get_reward(1, 0.25, context=-x)
            twin.get_reward(1, 0.25, whole(-x))
        if t == 15:
            p.save("p.json")
            p = ma.Policy.load("p.json", plugins=[Ridge])


@pytest.mark.parametrize("spec", ["LinTS", "SquareCB", "DRLasso"])
def test_reading_and_saving_change_no_later_choice_of_a_seeded_policy(spec):
    p, q = (ma.Policy(spec, 3, dimension=2, family="Gaussian", seed=4) for _ in "pq")
    for t, x in enumerate(np.random.default_rng(3).normal(size=(30, 3, 2))):
        if t % 10 == 0:
            assert p.chances(x).sum() == pytest.approx(1)
            p.indexes(x)
            p.save("p.json")
            p = ma.Policy.load("p.json")
        arm, chance = p.choice(x, with_chance=True)
        assert chance > 0 and (arm, chance) == q.choice(x, with_chance=True)
        for policy in p, q:
            policy.get_reward(arm, x[arm, 0])


def test_a_bad_context_leaves_an_online_policy_as_it_was():
    p = ma.Policy(Ridge, 3, dimension=2)
    p.get_reward(p.choice([1, 2]), 1)
    before = p.__getstate__()
    for words, call in [
        ("is missing", p.choice),
        ("Leave out the intercept", lambda: p.choice([1, 2, 1])),
        ("have had the shape", lambda: p.choice(np.ones((3, 2)))),
        ("finite", lambda: p.choice([1, math.nan])),
        ("give its context", lambda: p.get_reward(0, 1)),
        ("contexts are missing", lambda: p.get_rewards([0], [1])),
        ("each of the 2 rows", lambda: p.get_rewards([0, 1], [1, 1], contexts=[[1, 2]])),
        ("row 1, .*finite", lambda: p.get_rewards([0, 1], [1, 1], contexts=[[1, 2], [1, None]])),
        ("no counts", lambda: p.get_rewards([0], [1], [2], contexts=[[1, 2]])),
        ("available=", lambda: ma.Policy("Uniform", 3).choice([0, 1])),
    ]:
        with pytest.raises(ma.BadInput, match=words):
            call()
    assert p.__getstate__() == before
    assert ma.Policy("Uniform", 1, dimension=2).choice([1, 2]) == 0


def test_replay_shows_a_contextual_policy_each_rows_context():
    stream = np.random.default_rng(2)
    x, arm = stream.choice([-1.0, 1.0], 600), stream.integers(2, size=600)
    log = pd.DataFrame({"x": x, "arm": arm, "reward": (arm == (x > 0)).astype(int)})
    keys = dict(logging="uniform", policy=Ridge, horizon=50)
    [seeing] = ma.evaluate(log, context_columns=["x"], **keys).data["results"]
    [blind] = ma.evaluate(log, **keys).data["results"]
    assert seeing["value"] > 0.9 and blind["value"] < 0.65 and seeing["games"] in (5, 6)
