"""What release 1.1 stored still opens whole."""

import io
import json
import shutil
from collections import Counter

import manyarms as ma
import pandas as pd
import pytest

WITHOUT_FIGURES = ("env", "PATH=/nonexistent")


def assert_has_the_numbers_of(stored, respell=str):
    for name in "summary.csv", "pulls.csv":
        old = pd.read_csv(io.StringIO(respell((stored / name).read_text())))
        now = pd.read_csv(f"out/{name}")
        now = now[now["label"].isin(old["label"])].reset_index(drop=True)
        columns = [column for column in old if column != "rank"]
        pd.testing.assert_frame_equal(now[columns], old[columns], rtol=1e-12, check_dtype=False)


@pytest.mark.parametrize("name, newcomer", [("sources", "Uniform"), ("players", "OracleFair")])
def test_a_run_opens_and_extends(source, cli, write, name, newcomer):
    stored = source / "tests/fixtures/format_2" / name
    shutil.copytree(stored, "out")
    cli("report", "out", before=WITHOUT_FIGURES)
    assert_has_the_numbers_of(stored)

    shutil.copytree(source / "tests/release", "study")
    text = (source / f"tests/release/{name}.toml").read_text()
    write("study/more.toml", text.replace('"]\n', f'", "{newcomer}"]\n', 1))
    cli("tournament", "study/more.toml", "--out", "out", before=WITHOUT_FIGURES)
    assert newcomer in set(pd.read_csv("out/summary.csv")["label"])
    # A new run takes its names from its file, whose word `none` 1.1 misspelt as None.
    assert_has_the_numbers_of(
        stored, lambda text: text.replace("=None),", "=none),").replace(",None,", ",none,")
    )


@pytest.mark.parametrize("name", [
    "exp3", "sparse", "window", "gaussian", "wide", "restart", "doubled_window",
    "doubled_discount", "doubled_switch",
])
def test_an_online_policy_loads(source, name):
    stored = source / "tests/fixtures/policy_format_1"
    expected = json.loads((stored / "expected.json").read_text())[name]
    policy = ma.Policy.load(stored / f"{name}.json")
    assert policy.choices == 30
    assert dict(policy.indexes()) == pytest.approx(expected["indexes"], rel=1e-9)
    if "shares" in expected:
        counts = Counter(policy.choice() for _ in range(20_000))
        shares = {arm: count / 20_000 for arm, count in counts.items()}
        assert shares == pytest.approx(expected["shares"], abs=0.015)


def test_a_doubled_exp3r_chooses_as_it_did(source):
    stored = source / "tests/fixtures/policy_format_1"
    expected = json.loads((stored / "expected.json").read_text())["doubled_exp3r"]
    shutil.copy(stored / "doubled_exp3r.json", "policy.json")
    ma.Policy.load("policy.json").save("policy.json")
    policy = ma.Policy.load("policy.json")
    played = ""
    for t in range(len(expected["choices"])):
        arm = policy.choice()
        policy.get_reward(arm, arm == ("red" if t // 130 % 2 else "blue"))
        played += arm[0]
    assert played == expected["choices"]
