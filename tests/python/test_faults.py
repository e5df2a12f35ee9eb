"""A class that raises, crashes, prints or hangs harms nothing else."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import manyarms as ma
import pytest
from samples import SMALL, First

CELL = """\
class Mine:
    def __init__(self, arms):
        self.rewards = 0
    def choice(self):
        return 0
    def get_reward(self, arm, reward):
        self.rewards += 1
        return 1 / (self.rewards - 38)
"""

HANGS = """
    import os, pathlib
    class Hangs:
        def __init__(self, arms):
            pass
        def choice(self):
            pathlib.Path(f"{os.getpid()}-{os.getppid()}.pids").touch()
            return 10**10**10  # It never lets go of the interpreter.
        def get_reward(self, arm, reward):
            pass
"""


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def hung_processes():
    path, *_ = wait_for(lambda: list(Path().glob("*.pids")))
    return path.stem.split("-")


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


def errors_of(policies, **keys):
    with pytest.raises(ma.PolicyError) as raised:
        ma.run(policies, **{**SMALL, **keys})
    return raised.value


def test_each_fault_fails_only_its_own_policy():
    def fault(action):
        class Faulty(First):
            def choice(self):
                return action()

        return Faulty

    class InConstructor(First):
        def __init__(self, arms):
            raise KeyError("no such key")

    def segfault():
        import ctypes

        ctypes.string_at(0)

    faults = {
        "Segmentation fault.*test_faults.py.*in segfault": fault(segfault),
        "SystemExit: 3": fault(lambda: sys.exit(3)),
        "os._exit": fault(lambda: os._exit(0)),
        "must return an arm's number, not None": fault(lambda: None),
        "must return an arm's number, not 1.0": fault(lambda: 1.0),
        "chose arm -1": fault(lambda: -1),
        "EOFError": fault(input),
        "KeyError: 'no such key'": InConstructor,
    }
    error = errors_of({"native": "UCB", "sound": First, **faults}, threads=2)
    summary = error.results.summary.set_index("label")
    for words in faults:
        assert summary["error"].str.contains("(?s)" + words)[words]
    assert summary["mean_regret"]["sound"] == pytest.approx(60)
    assert set(error.results.regrets["label"]) == {"native", "sound"}
    assert "manyarms_bridge" not in str(error) and "To reproduce" not in str(error)
    assert len(error.results.plot().lines) == 2 and "EOFError" in error.results._repr_html_()


def test_a_traceback_shows_a_cells_line_and_the_exact_round(monkeypatch):
    import linecache

    monkeypatch.setitem(linecache.cache, "<cell 7>", (1, None, CELL.splitlines(True), "<cell 7>"))
    scope = {"__name__": "__main__"}
    exec(compile(CELL, "<cell 7>", "exec"), scope)
    problems = [{"name": "streak", "horizon": 10**4}, {"name": "last reward", "horizon": 38},
                {"name": "in batches", "batch": 2}]
    with pytest.raises(ma.PolicyError) as raised:
        ma.tournament(scope["Mine"], [{"means": [0.5], **problem} for problem in problems])
    text = str(raised.value)
    assert text.count("repetition 0, round 37:") == 3
    assert 'File "<cell 7>", line 8, in get_reward\n    return 1 / (self.rewards - 38)' in text


def test_a_choice_that_fails_has_its_own_round():
    class Tires(First):
        rounds = 0

        def choice(self):
            self.rounds += 1
            return self.rounds % 2 if self.rounds <= 777 else 1 / 0

    assert "repetition 0, round 777:" in str(errors_of(Tires, horizon=10**5))


def test_a_class_may_fork():
    class Returns(First):
        def get_reward(self, arm, reward):
            if child := os.fork():
                os.waitpid(child, 0)
            else:
                self.arm = 2

    class Abandons(First):
        def choice(self):
            if os.fork() == 0:
                time.sleep(1000)
            os._exit(0)

    summary = errors_of([Returns, Abandons], horizon=3, repetitions=2).results.summary
    assert summary["mean_regret"][0] == pytest.approx(1.8) and "os._exit" in summary["error"][1]
    policy = ma.Policy(Returns, 3)
    policy.get_reward(0, 1)
    assert [policy.choice(), policy.choice()] == [0, 0]
    with pytest.raises(ma.PolicyError, match="os._exit"):
        ma.Policy(Abandons, 3).choice()


def test_a_module_may_start_threads_as_it_is_imported(write):
    path = write("pooled.py", """
        from concurrent.futures import ThreadPoolExecutor
        from samples import First
        POOL = ThreadPoolExecutor(1)
        POOL.submit(int).result()
        class Pooled(First):
            def __init__(self, arms):
                self.arm = POOL.submit(int, "1").result()
    """)
    r = ma.run("Pooled", plugins=path, threads=2, **SMALL)
    assert r.summary["mean_regret"][0] == pytest.approx(30)


def test_printing_is_marked_and_capped(capsys):
    class Prints(First):
        def choice(self):
            print("error: all is well")
            print('{"progress": 3', file=sys.stderr)
            return 0

    assert ma.run(Prints, threads=1, **SMALL).summary["mean_regret"][0] == pytest.approx(60)
    shown = capsys.readouterr()
    assert shown.out == "" and shown.err.startswith("python: error: all is well\n")
    assert len(shown.err) < 4000 and "The rest is not shown" in shown.err


def test_an_interrupt_ends_a_hung_run_and_keeps_finished_games(write, monkeypatch):
    monkeypatch.syspath_prepend(Path(write("hangs.py", HANGS)).absolute().parent)
    from hangs import Hangs

    def interrupt():
        hung_processes()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ma.run(["UCB", Hangs], out="study", threads=1, **SMALL)
    wait_for(lambda: all(map(is_gone, hung_processes())))
    with pytest.raises(ma.BadInput, match=r"unfinished: [1-8] of its 16 games"):
        ma.load("study")


@pytest.mark.parametrize("when", ["playing", "importing"])
def test_no_worker_outlives_a_killed_program(write, when):
    write("hangs.py", HANGS + ("    Hangs(1).choice()" if when == "importing" else ""))
    words = ["run", "--plugin=hangs.py", "--policy=Hangs", "--means=0.5"]
    with subprocess.Popen([sys.executable, "-m", "manyarms", *words]) as program:
        processes = hung_processes()
        program.kill()
    wait_for(lambda: all(map(is_gone, processes)))


def test_a_terminals_interrupt_reaches_only_the_program(write):
    words = ["run", "--plugin", write("hangs.py", HANGS), "--policy=Hangs", "--means=0.5"]
    with subprocess.Popen([sys.executable, "-m", "manyarms", *words], stderr=subprocess.PIPE,
                          text=True, start_new_session=True) as program:
        processes = hung_processes()
        os.killpg(program.pid, signal.SIGINT)
        said = program.stderr.read()
    assert program.returncode == -signal.SIGINT
    assert "Stopped" in said and "KeyboardInterrupt" not in said
    wait_for(lambda: all(map(is_gone, processes)))


def test_no_worker_outlives_a_killed_notebook(write):
    write("hangs.py", HANGS)
    code = "import manyarms, hangs; manyarms.run(hangs.Hangs, means=[0.5])"
    environment = {**os.environ, "TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as kernel:
        processes = hung_processes()
        kernel.kill()
    wait_for(lambda: all(map(is_gone, processes)))


def test_an_interrupt_frees_an_online_policy_that_hangs(write):
    policy = ma.Policy("Hangs", 2, plugins=write("hangs.py", HANGS))

    def interrupt():
        hung_processes()
        # The worker may hang before this process has begun to wait for it.
        status = Path(f"/proc/self/task/{threading.main_thread().native_id}/status")
        wait_for(lambda: "State:\tS" in status.read_text())
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        policy.choice()
    assert policy.choices == 0
    del policy
    wait_for(lambda: all(map(is_gone, hung_processes())))


def test_a_module_that_runs_itself_on_import_is_refused(write, cli):
    write("study.py", "import manyarms\nmanyarms.run('UCB', means=[0.5])")
    assert "__main__" in cli("list", "--plugin=study.py", status=2).stderr


def test_a_class_that_cannot_be_sent_is_refused():
    class Locked(First):
        lock = threading.Lock()

    with pytest.raises(ma.BadInput, match="Locked can't be sent.*lock"):
        ma.run(Locked, **SMALL)
