"""Every policy, beside SMPyBandits's recorded times."""

import json

from measure import at_least, print_head, print_row, run
from workloads import A, HERE, MANYARMS, Workload, ours

TIMED_ELSEWHERE = ("Contextual", "Best-arm identification")


def reference_workloads(name: str) -> list[tuple[str, Workload, float]]:
    """Each of SMPyBandits's timed rows for a policy, with its nanoseconds a round."""
    found = []
    for row in json.loads((HERE / "../reference/regret.json").read_text()):
        if row["policy"] == name and "us_per_round" in row:
            law = row["arms"]
            family = f"Gaussian(sigma={law['sigma']})" if law["type"] == "gaussian" else "Bernoulli"
            spec = f"{name}({', '.join(f'{k}={v}' for k, v in row['params'].items())})"
            workload = Workload(law["means"], row["horizon"], family)
            found.append((spec, workload, 1000 * row["us_per_round"]))
    return found


def main() -> None:
    print_head("policy", "ns a round on A", "times faster than SMPyBandits", "target")
    for entry in json.loads(run([MANYARMS, "list", "--format=json"]).output)["policies"]:
        name = entry["name"]
        if entry["alias_of"] is not None or entry["group"] in TIMED_ELSEWHERE:
            continue
        described = json.loads(run([MANYARMS, "describe", name, "--format=json"]).output)
        is_sparse = any(p["name"] == "sparsity" for p in described["parameters"])
        on_a = ours(f"{name}(sparsity=auto)" if is_sparse else name, A, 0.4)()
        ratios = [theirs / ours(s, w, 0.5)() for s, w, theirs in reference_workloads(name)]
        verdict = (min(ratios), at_least(min(ratios), 20)) if ratios else ("", "")
        print_row(name, on_a, *verdict)
