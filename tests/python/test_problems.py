"""The package knows no problem's keys, so every kind of problem and policy passes through it."""

import shutil

import manyarms as ma
import numpy as np
import pandas as pd
import pytest
from samples import SMALL, First, Greedy, Indexed


def test_variables_chains_and_laws():
    chains = [{"transitions": np.eye(1), "values": [value]} for value in (0.25, 1)]
    problems = [
        {"let": {"gap": 0.1}, "means": [0.5, {"mean": "0.5 + gap", "count": 2}],
         "sweep": {"gap": np.array([0.1, 0.25])}},
        {"markov": chains, "rested": False},
        {"random_means": {"arms": 2, "law": "Constant(mean=0.5)"}},
    ]
    r = ma.tournament(First, problems, horizon=20, repetitions=2)
    assert list(r.summary["mean_regret"]) == pytest.approx([2, 5, 15, 0])


def test_a_frame_serves_as_a_log_and_gives_chosen_columns():
    log = pd.DataFrame({"variant": ["a, b", "c", "a, b", "c"], "won": [False, True, True, True]})
    counts = pd.DataFrame({"arm": [7, 3], "reward": [1, 3], "shown": [4, 4]})
    problems = [
        {"log": {"file": log, "arm": "variant", "reward": "won"}},
        {"log": log.set_axis(["arm", "reward"], axis=1)},
        {"log": {"file": counts, "count": "shown"}},
        {"table": pd.DataFrame({"x": [0, 1], "y": [9, 9], "z": [1, 1]}), "columns": ["x", "z"]},
        {"table": pd.DataFrame({"t": [0, 1], 2: [1, 1], 1: [0, 0]}), "columns": ["t", 2, 1]},
        {"table": [[0, 1], [1, 1]]},
    ]
    r = ma.tournament("UCB", problems, horizon=2, repetitions=2)
    *named, array = r.problems.values()
    assert [dict(zip(p["arm_names"], p["means"])) for p in named] == [
        {"a, b": 0.5, "c": 1}, {"a, b": 0.5, "c": 1}, {"7": 0.25, "3": 0.75}, {"x": 0.5, "z": 1},
        {"t": 0.5, "2": 1, "1": 0},
    ]
    assert array["means"] == [0.5, 1]


def read(**problem):
    r = ma.run("Uniform", repetitions=1, **problem)
    problem, = r.problems.values()
    return dict(zip(problem["arm_names"], problem["means"]))


def test_a_frame_meets_the_doubts_that_its_file_does():
    arms = {"a": [0.5, 0.25, 0.75, 0.5], "b": [0.5, 1, 0.5, 1]}
    for name in "Unnamed: 0", "year":
        assert read(table=pd.DataFrame({name: range(4), **arms})) == {"a": 0.5, "b": 0.75}
    codes = pd.DataFrame({"X1": [202001, 202002, 202003, 202005], **arms})
    with pytest.raises(ma.BadInput, match="unlike the rest: X1"):
        read(table=codes)
    assert read(table=codes, columns=["b", "a"]) == {"a": 0.5, "b": 0.75}
    with pytest.raises(ma.BadInput, match="seems to be a log"):
        read(table=pd.DataFrame({"arm": [0, 1, 1], "reward": [1, 0, 1]}))


@pytest.mark.parametrize("kind", [pd.DataFrame, np.array])
def test_columns_are_labels_which_for_an_array_count_from_0(kind):
    table = kind([[0.0, 0.25, 1], [1, 0.75, 0.5]])
    assert read(table=table, columns=[1, 2]) == {"1": 0.5, "2": 0.75}
    assert read(log={"file": table, "arm": 0, "reward": 2}) == {"0.0": 1, "1.0": 0.5}
    assert read(log=kind([[7, 0], [3, 1]])) == {"7": 0, "3": 1}


def test_a_frame_takes_the_keys_that_settle_doubts():
    tally = pd.DataFrame({"arm": list("aabb"), "reward": ["won", "lost"] * 2, 7: [1, 3, 3, 1]})
    assert read(log={"file": tally, "success": "won", "weight": 7}) == {"a": 0.25, "b": 0.75}
    assert read(log={"file": tally, "success": "won", "count": False}) == {"a": 0.5, "b": 0.5}
    table = pd.DataFrame({"a": [1, np.nan, 0, 2], "b": [1, 0, 0.5, -99.99]})
    assert read(table=table, missing=[np.nan, -99.99]) == {"a": 0.5, "b": 0.75}


def test_a_frames_text_may_start_as_a_comment_does():
    assert read(table=pd.DataFrame({"#a": [0, 1], "#2": [1, 1]})) == {"#a": 0.5, "#2": 1}
    log = pd.DataFrame({"arm": ["#ff0000", "# b", "#1"], "reward": [1, 0, 1]})
    assert read(log=log) == {"#ff0000": 1, "# b": 0, "#1": 1}


@pytest.mark.parametrize("dtype", [float, object, "Int64", "boolean"])
def test_a_frames_rows_may_await_their_rewards(dtype):
    log = pd.DataFrame({"arm": list("abab"), "reward": pd.Series([1, 0, None, 1], dtype=dtype)})
    assert read(log=log) == {"a": 1, "b": 0.5}
    assert read(log={"file": log, "blank": 0}) == {"a": 0.5, "b": 0.5}


def test_a_notebook_shows_what_was_read():
    table = pd.DataFrame({"when": ["May", "June"], "<a>": [0, 1], "b": [1, 1]})
    page = ma.run("Uniform", table=table, repetitions=1)._repr_html_()
    assert "Arms: &lt;a&gt;, b." in page and "passed over: when" in page and ".csv" not in page


def test_a_formula_plays_as_the_native_policy_and_takes_a_sweep():
    index = ma.Index("mean + sqrt(c * log(t)\n / n)", c=np.float64(1))
    policies = {"UCB": "UCB", "f": ma.sweep(index, c=[0.5, 2]),
                "g": ma.sweep("Index", formula=["mean + sqrt(2*log(t)/n)", "sqrt(n)"])}
    ucb, low, same, also, _ = ma.run(policies, family="Beta", **SMALL).summary["mean_regret"]
    assert low < ucb == same == also
    with pytest.raises(ma.BadInput, match="meen"):
        ma.run(ma.Index("meen"), **SMALL)


def test_a_baseline_and_a_reports_selection():
    r = ma.run(["klUCB", "SparseIMED(sparsity=3)", Greedy], baseline="Greedy", **SMALL)
    assert len(r.comparisons) == 2
    assert all("Greedy" in pair for pair in zip(r.comparisons["a"], r.comparisons["b"]))
    page = r.report(policy=["klUCB", "Greedy"], rename="Greedy=Ours", to="paper")
    assert "Ours" in page.read_text() and page.parent.name == "paper"
    assert r.report(size=(3.3, 2.4), to="small").is_file()
    table = r.report(format="latex", rename={"Greedy": "Ours"})
    assert "tabular" in table and "Ours" in table
    page = r.report(rename={"Greedy": "Ours"})
    assert "Ours" in page.read_text() and "Ours" not in (r.folder / "report.html").read_text()
    shutil.rmtree(page.parent)


def test_a_class_serves_as_a_players_child():
    teams = [First, ("MCTopM", {"policy": Indexed}), "MCTopM(policy=UCB)"]
    r = ma.run(teams, players=2, family="Beta", means=[0.2, 0.5, 0.8], horizon=150, repetitions=6)
    crowd, ours, native = r.summary["mean_regret"]
    assert crowd == pytest.approx(150 * 1.3)  # They always collide.
    assert ours == pytest.approx(native, rel=0.25) and ours < crowd / 4
    assert len(r.plot().lines) == 3 and len(r.regrets) == 18


class Patient:
    """Plays arm 0 for so many rounds, and then arm 1."""

    def __init__(self, arms, rounds=1, mode=None):
        self.left = rounds if mode in (None, "as given") else 0

    def choice(self):
        self.left -= 1
        return int(self.left < 0)

    def get_reward(self, arm, reward):
        pass


def test_a_parameter_may_be_a_formula():
    policies = {
        "class": (Patient, {"rounds": "T/K + extra", "mode": "as given"}),
        "native": ("SWUCB", {"tau": "sqrt(T)"}),
        "index": ma.Index("mean + c/n", c="1/K"),
    }
    r = ma.run(policies, means=[0, 1], horizon=100, sweep={"extra": [1, 2]}, repetitions=2)
    rows = r.summary.reset_index().set_index("label")
    assert list(rows.loc["class", "mean_regret"]) == [51, 52]
    assert all("tau=10," in spec for spec in rows.loc["native", "policy"])
    assert all("c=0.5" in spec for spec in rows.loc["index", "policy"])


class Matcher:
    """Fails unless each reward comes with its own context, and some are overtaken."""

    def __init__(self, arms):
        self.seen, self.answered = [], []

    def choice(self, context):
        self.seen.append(context.tobytes())
        assert len(self.seen) < 200 or self.answered != sorted(self.answered)
        return 0

    def get_reward(self, arm, reward, context):
        self.answered.append(self.seen.index(context.tobytes()))
        assert len(set(self.answered)) == len(self.answered)
        assert reward == pytest.approx(context[0, 0], abs=1e-4)


def test_a_scipy_law_delays_rewards_which_keep_their_contexts():
    from scipy.stats import geom

    r = ma.run(
        Matcher, features={"arms": 2, "dimension": 1}, theta=[1], family="Gaussian(sigma=1e-6)",
        delay=geom(0.1), batch=3, horizon=200, repetitions=2,
    )
    assert "delays drawn from" in r.problems["problem 1"]["summary"]


def test_repetitions_may_be_chosen():
    r = ma.run(["UCB", "Uniform"], means=[0, 1], horizon=9, repetitions="auto", max_repetitions=400)
    assert list(r.summary["repetitions"]) == [100, 100]
    with pytest.raises(ma.BadInput, match="auto"):
        ma.run("UCB", means=[0, 1], max_repetitions=400)


def test_a_formula_in_t_follows_the_guesses_of_the_doubling_trick():
    def regret(child):
        spec = f"DoublingTrickWrapper(policy={child}, first_horizon=50, next_horizon=geometric)"
        return ma.run(spec, means=[0.4, 0.5], horizon=800, repetitions=3).summary["mean_regret"][0]

    assert regret('SWUCBPlus(tau="floor(4*sqrt(T*log(T)))")') == regret("SWUCBPlus")
    assert regret("SWUCBPlus(tau=292)") != regret("SWUCBPlus")  # That is the window for T = 800.
    with pytest.raises(ma.BadInput, match="no other variable"):
        regret('SWUCB(tau="K*T")')
