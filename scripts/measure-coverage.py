#!/usr/bin/env python3
"""Measures how often the 95% intervals of unmarked rows cover the long-run value.

Prints the table of docs/measures.md. The status is 1 if a measure is covered in under 90% of the
seeds, or a scenario that should never be marked is marked in over 5%.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from program import Row, parser, print_header, print_row, simulate

# The column, and where the figure and its interval are in a result.
MEASURES = [
    ("entries/s", "throughput_per_s", "mean", "ci95"),
    ("wait", "wait_ns", "mean", "ci95"),
    ("p99", "wait_ns", "p99", "p99_ci95"),
    ("sync delay", "sync_delay_ns", "mean", "ci95"),
    ("its p99", "sync_delay_ns", "p99", "p99_ci95"),
    ("hops", "hops_per_entry", "mean", "ci95"),
    ("round", "round_size", "mean", "ci95"),
    ("fairness", "fairness", "mean", "ci95"),
]
# A scenario whose first seeds are all marked is not run further.
FIRST_SEEDS = 10
TRACE_ROWS = 2_000


@dataclass
class Scenario:
    options: str
    may_be_marked: bool = False


SCENARIOS = [
    Scenario("--algorithm ra1,ra2,alpha,beta,gamma,optimal"),
    Scenario("--algorithm gamma --think 400ms"),
    Scenario("--algorithm gamma --think uniform:0..2s"),
    Scenario("--algorithm gamma --n 8 --rate 2200", may_be_marked=True),
    Scenario("--algorithm gamma --n 8 --rate 500 --hold lognormal:500us:5", may_be_marked=True),
    Scenario("--algorithm gamma --n 8 --choice read-write:0.00002", may_be_marked=True),
    Scenario("--algorithm gamma --n 8"),
    Scenario("--algorithm ra2 --switch-cost 2s --groups 1"),
    Scenario("--algorithm central --rate 1000 --requests 20"),
    Scenario("--algorithm central --n 5 --coordinator 0 --choice read-write:0.0002 --trials 10"),
    Scenario("--algorithm central --n 3 --think exp:20ms --requests 30"),
    Scenario("--algorithm optimal --n 6 --clients 3 --trace TRACE"),
    Scenario("--algorithm ra2 --n 10 --rate 20"),
    Scenario("--algorithm ra1 --n 10 --choice fixed --groups 2 --think 0", may_be_marked=True),
    Scenario("--algorithm optimal --n 300 --topology kary:3 --groups 20", may_be_marked=True),
    Scenario("--algorithm beta --choice sticky:0.99 --hold lognormal:1ms:2", may_be_marked=True),
    Scenario("--algorithm dynamic --n 12 --rate 30 --switch-cost 50ms --choice zipf:2", may_be_marked=True),
]


def write_trace(path: Path, rows: int, seed: int) -> None:
    """A log from one fixed process, so that its long-run value is known."""
    draws, at = random.Random(seed), 0.0
    with path.open("w") as file:
        file.write("at_us,group,hold_us\n")
        for _ in range(rows):
            at += draws.expovariate(1 / 2_000)
            file.write(f"{at:.0f},{draws.randrange(3)},{draws.expovariate(1 / 500):.0f}\n")


def run(program: str, words: list[str], seed: int, rows: int = TRACE_ROWS) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "trace.csv")
        if "TRACE" in words:
            write_trace(trace, rows, seed)
        words = [str(trace) if word == "TRACE" else word for word in words]
        return simulate(program, ["--seed", str(seed), *words])


def long_run(program: str, words: list[str], first: Row) -> Row:
    """One algorithm with 80 times the data or more, after a warm-up 20 times as long."""
    given = dict(zip(words[::2], words[1::2], strict=True)) | {"--algorithm": first["algorithm"]}
    if "--requests" in given:
        given["--trials"] = "2000"
    elif "--trace" not in given:
        warmup, duration = first["scenario"]["warmup"], first["scenario"]["duration"]
        given |= {"--warmup": times(warmup, 20), "--duration": times(duration, 40), "--trials": "10"}
    return run(program, [word for pair in given.items() for word in pair], 1_000_000, 500 * TRACE_ROWS)[0]


def times(time: str, factor: int) -> str:
    number = time.rstrip("nums")
    return f"{float(number) * factor}{time[len(number) :]}"


def measure(program: str, scenario: Scenario, seeds: int) -> Iterator[tuple[list[str], bool]]:
    """For each algorithm: its cells, and whether it meets the targets."""
    words = scenario.options.split()
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda seed: run(program, words, seed), range(1, FIRST_SEEDS + 1)))
        if any(not row["marks"] for rows in runs for row in rows):
            runs += pool.map(lambda seed: run(program, words, seed), range(FIRST_SEEDS + 1, seeds + 1))
    for rows in zip(*runs, strict=True):
        unmarked = [row for row in rows if not row["marks"]]
        truth = long_run(program, words, rows[0]) if unmarked else {}
        marked = len(rows) - len(unmarked)
        is_good = scenario.may_be_marked or marked <= 0.05 * len(rows)
        options = " ".join([rows[0]["algorithm"], *words[2:]]).replace("TRACE", "LOG")
        cells = [f"`{options}`", rows[0]["scenario"]["duration"] or "", f"{marked} of {len(rows)}"]
        for _, key, figure, interval in MEASURES:
            judged = [row[key] for row in unmarked if row[key][interval] is not None]
            covering = sum(abs(it[figure] - truth[key][figure]) <= it[interval] + 1e-9 for it in judged)
            is_good &= covering >= 0.9 * len(judged)
            cells.append(f"{100 * covering / len(judged):.1f}".removesuffix(".0") if judged else "")
        yield cells, is_good


def main() -> int:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=200)
    options.add_argument("--only", default="", help="only the scenarios that hold this text")
    arguments = options.parse_args()
    print_header(["Algorithm and options", "Window", "Marked", *(name for name, *_ in MEASURES)])
    status = 0
    for scenario in (scenario for scenario in SCENARIOS if arguments.only in scenario.options):
        for cells, is_good in measure(arguments.program, scenario, arguments.seeds):
            print_row(cells)
            status |= not is_good
    return status


if __name__ == "__main__":
    sys.exit(main())
