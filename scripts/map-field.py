#!/usr/bin/env python3
"""Prints the tables of docs/choosing.md, from a plan and the results.csv of its run."""

import argparse
import csv
import math
import re
import sys
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

Row = dict[str, str]
# The rows of all algorithms with the same options.
Scenario = list[Row]

# The plan must set or leave out each of these, spelled as in results.csv.
OPTIONS = ["topology", "n", "groups", "choice", "think", "hold", "delay", "handling", "requests"]
# As in the program's own tables, a smaller lead is a tie, however sure it is.
LEAST_LEAD = 0.01
MOST_NAMES = 3
REFERENCE = "central"
TABLES = re.compile(r"(?<=<!-- begin tables -->\n).*(?=<!-- end tables -->)", re.DOTALL)


def three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def duration(nanoseconds: float) -> str:
    unit, size = ("s", 1e9) if nanoseconds >= 1e9 else ("ms", 1e6)
    return f"{three_digits(nanoseconds / size)}{unit}"


@dataclass(frozen=True)
class Measure:
    heading: str
    column: str
    more_is_better: bool
    show: Callable[[float], str]

    def of(self, row: Row) -> float:
        return float(row[self.column])

    def ranked(self, scenario: Scenario) -> Scenario:
        return sorted(scenario, key=self.of, reverse=self.more_is_better)

    def best(self, scenario: Scenario) -> Row:
        """A marked row cannot win."""
        return next(row for row in self.ranked(scenario) if not row["marks"])

    def over_best(self, row: Row, scenario: Scenario) -> float:
        return self.of(row) / self.of(self.best(scenario))

    def is_behind(self, row: Row, best: Row) -> bool:
        gap = (self.of(best) - self.of(row)) * (1 if self.more_is_better else -1)
        # Without an interval, nothing is beyond chance.
        chance = math.hypot(*(float(it[f"{self.column}_ci95"] or math.inf) for it in (row, best)))
        return gap > max(chance, LEAST_LEAD * self.of(row))

    def leaders(self, scenario: Scenario) -> str:
        best = self.best(scenario)
        level = [row for row in self.ranked(scenario) if not self.is_behind(row, best)]
        names = ", ".join(row["algorithm"] + mark(row) for row in level[:MOST_NAMES])
        more = f" +{len(level) - MOST_NAMES}" if len(level) > MOST_NAMES else ""
        return f"{self.show(self.of(best))} " + (f"**{names}**" if len(level) == 1 else names + more)


THROUGHPUT = Measure("Most entries/s", "throughput_per_s", True, three_digits)
P99 = Measure("Lowest p99 wait", "wait_ns_p99", False, duration)
HOPS = Measure("Fewest messages", "hops_per_entry", False, three_digits)
MEASURES = [THROUGHPUT, P99, HOPS]


def mark(row: Row) -> str:
    return "!" if row["marks"] else ""


def find(algorithm: str, scenario: Scenario) -> Row:
    return next(row for row in scenario if row["algorithm"] == algorithm)


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, ["---"] * len(header), *lines])


def read_scenarios(path: Path) -> list[Scenario]:
    scenarios: dict[tuple[str, ...], Scenario] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            options = tuple(row[option] for option in OPTIONS)
            if row["violations"] != "0" or not all(row[measure.column] for measure in MEASURES):
                sys.exit(f"{row['algorithm']} failed or lacks a measure with {' '.join(options)}")
            scenarios.setdefault(options, []).append(row)
    return list(scenarios.values())


def sections(plan_path: Path, scenarios: list[Scenario]) -> dict[str, list[Scenario]]:
    plan = tomllib.loads(plan_path.read_text())
    found: dict[str, list[Scenario]] = {}
    for figure in plan["figure"]:
        given = {option: (plan | figure).get(option, "") for option in OPTIONS}
        axes = {key: list(map(str, it if isinstance(it, list) else [it])) for key, it in given.items()}
        own = [it for it in scenarios if all(it[0][option] in axes[option] for option in OPTIONS)]
        if len(own) != math.prod(map(len, axes.values())):
            sys.exit(f"the results do not have the scenarios of '{figure['title']}'")
        own.sort(key=lambda it: [axes[option].index(it[0][option]) for option in OPTIONS])
        found.setdefault(figure["title"].partition(": ")[0], []).extend(own)
    return found


def winners(title: str, scenarios: list[Scenario]) -> str:
    first = scenarios[0][0]
    varied = [option for option in OPTIONS if any(it[0][option] != first[option] for it in scenarios)]
    fixed = " ".join(f"--{it} {first[it]}" for it in OPTIONS if it not in varied and first[it])

    def line(scenario: Scenario) -> list[str]:
        reference = find(REFERENCE, scenario)
        return [
            *(scenario[0][option] or "0" for option in varied),
            *(measure.leaders(scenario) for measure in MEASURES),
            f"{THROUGHPUT.over_best(reference, scenario):.2f}{mark(reference)}",
        ]

    header = [*varied, *(measure.heading for measure in MEASURES), REFERENCE]
    return f"### {title}\n\n`{fixed}`\n\n{table(header, map(line, scenarios))}"


def standings(scenarios: list[Scenario]) -> str:
    algorithms = [row["algorithm"] for row in max(scenarios, key=len)]
    shared = [scenario for scenario in scenarios if len(scenario) == len(algorithms)]

    def ratios(algorithm: str, measure: Measure) -> list[float]:
        return [measure.over_best(find(algorithm, scenario), scenario) for scenario in shared]

    def line(algorithm: str) -> list[str]:
        rows = [find(algorithm, scenario) for scenario in shared]
        throughput, p99 = ratios(algorithm, THROUGHPUT), ratios(algorithm, P99)
        figures = [geometric_mean(throughput), min(throughput), geometric_mean(p99), max(p99)]
        return [
            algorithm,
            *(f"{figure:.2f}" for figure in figures),
            three_digits(geometric_mean(map(HOPS.of, rows))),
            str(sum(bool(row["marks"]) for row in rows) or ""),
        ]

    algorithms.sort(key=lambda algorithm: -geometric_mean(ratios(algorithm, THROUGHPUT)))
    header = ["Algorithm", "Throughput", "at worst", "p99 wait", "at worst", "Messages", "Marked rows"]
    return (
        "### Over all scenarios\n\n"
        f"Geometric means over the {len(shared)} scenarios that all algorithms ran. "
        f"Throughput and p99 are ratios to each scenario's best.\n\n{table(header, map(line, algorithms))}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--into", type=Path, metavar="PAGE", help="replace this page's tables instead")
    arguments = parser.parse_args()
    scenarios = read_scenarios(arguments.results)
    parts = [winners(title, own) for title, own in sections(arguments.plan, scenarios).items()]
    tables = "\n".join([standings(scenarios), *parts])
    if not arguments.into:
        print(tables, end="")
        return
    page, count = TABLES.subn(lambda _: f"\n{tables}\n", arguments.into.read_text())
    if count != 1:
        sys.exit(f"{arguments.into} lacks the comments that mark its tables")
    arguments.into.write_text(page)


if __name__ == "__main__":
    main()
