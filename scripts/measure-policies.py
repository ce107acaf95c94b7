#!/usr/bin/env python3
"""Measures `balanced` against `greedy`, `central` and `greedy:T`. Prints the table of docs/policies.md.

Each cell is one made-up log of 40,000 requests, with no network delay and a client for each request.
"""

import itertools
import math
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from program import parser, print_header, print_row, simulate

REQUESTS = 40_000
LIMITS = [f"greedy:{seconds}s" for seconds in (10, 20, 40, 80, 160, 320)]
TWO, FIVE, TWELVE = (5, 5), (2, 20, 5, 10, 3), (2, 4, 6, 8, 10, 2, 4, 6, 8, 10, 3, 5)


@dataclass(frozen=True)
class Cell:
    switch_costs: tuple[float, ...]
    zipf: float
    slots: int
    offered: float
    # A lognormal hold's deviation over its mean, which is 3 s.
    deviation: float = 1.0
    # In turn, the groups' mean holds are these times that.
    lengths: tuple[float, ...] = (1.0,)
    # Arrivals come this many times faster than on average, in bursts of a minute, and not between.
    burst: float = 1.0
    # The chance that a request is for the group of the one before.
    sticky: float = 0.0
    delay: str = "0"


def grid(
    costs: list[tuple[float, ...]], zipf: list[float], slots: list[int], offered: list[float]
) -> list[Cell]:
    return [Cell(*values) for values in itertools.product(costs, zipf, slots, offered)]


FEW = grid([TWO, FIVE], [1.5], [16], [0.2, 0.5, 0.7])
FAMILIES: dict[str, list[Cell]] = {
    "the grid that it was designed on": grid([TWO, FIVE, TWELVE], [1, 2], [8, 32], [0.1, 0.3, 0.6, 0.8]),
    "also in view: mean holds of 0.3, 3 and 15 s": [replace(cell, lengths=(0.1, 1, 5)) for cell in FEW],
    "bursts at 4 times the mean rate": [replace(cell, burst=4) for cell in FEW],
    "runs of 20 requests for one group": [replace(cell, sticky=0.95) for cell in FEW],
    "constant holds": [replace(cell, deviation=0) for cell in FEW],
    "holds with 3 times their mean as deviation": [replace(cell, deviation=3) for cell in FEW],
    "100 ms to the coordinator": [replace(cell, delay="100ms") for cell in FEW],
    "1 and 2 slots": grid([TWO, FIVE], [1.5], [1, 2], [0.3, 0.7]),
    "128 slots": grid([TWO, FIVE], [1.5], [128], [0.2, 0.5, 0.7]),
    "equally popular groups": grid([TWO, FIVE, TWELVE], [0], [16], [0.2, 0.7]),
    "40 groups": grid([FIVE * 8], [1, 2], [16], [0.2, 0.5]),
    "no switch cost": grid([(0, 0), (0,) * 5], [1.5], [16], [0.2, 0.5, 0.7]),
    "switches of 60 s": grid([(60, 60), (60,) * 5], [1.5], [16], [0.2, 0.5, 0.7]),
}


def requests(cell: Cell, draws: random.Random) -> Iterator[str]:
    groups = range(len(cell.switch_costs))
    weights = [1 / (group + 1) ** cell.zipf for group in groups]
    holds = [3 * cell.lengths[group % len(cell.lengths)] for group in groups]
    mean_hold = sum(weight * hold for weight, hold in zip(weights, holds, strict=True)) / sum(weights)
    rate, sigma = cell.offered * cell.slots / mean_hold, math.sqrt(math.log1p(cell.deviation**2))
    at, group = 0.0, 0
    for fresh in draws.choices(groups, weights, k=REQUESTS):
        gap = draws.expovariate(rate * cell.burst)
        ends_burst = cell.burst > 1 and draws.expovariate(1 / 60) < gap
        at += gap + (draws.expovariate(1 / 60) * (cell.burst - 1) if ends_burst else 0)
        group = group if draws.random() < cell.sticky else fresh
        yield f"{at:.6f},g{group},{holds[group] * draws.lognormvariate(-(sigma**2) / 2, sigma):.6f}\n"


def measure(program: str, seed: int, cell: Cell) -> list[float]:
    """Its mean and p99 over greedy's, over central's, and its p99 over the best of all others."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.csv")
        log.write_text("at_s,group,hold_s\n" + "".join(requests(cell, random.Random(f"{seed} {cell}"))))
        costs = ",".join(f"g{group}={cost}s" for group, cost in enumerate(cell.switch_costs))
        words = f"--topology line --n 2 --clients 0,1={REQUESTS // 2} --coordinator 0 --delay {cell.delay}"
        words += f" --slots {cell.slots} --switch-cost {costs} --trials 1"
        words += f" --algorithm balanced,greedy,central,{','.join(LIMITS)}"
        own, *others = [row["start_ns"] for row in simulate(program, [*words.split(), "--trace", str(log)])]
    ratios = [own[figure] / other[figure] for other in others[:2] for figure in ("mean", "p99")]
    return [*ratios, own["p99"] / min(other["p99"] for other in others)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--only", default="", help="only the rows that hold this text")
    arguments = options.parse_args()
    figures = ["Mean over `greedy`'s", "p99", "Mean over `central`'s", "p99", "p99 over the best", "At worst"]
    print_header(["Loads", "Cells", *figures])
    one = partial(measure, arguments.program, arguments.seed)
    for name, cells in FAMILIES.items():
        if arguments.only in name:
            with ThreadPoolExecutor(2) as pool:
                columns = list(zip(*pool.map(one, cells), strict=True))
            values = [*map(geometric_mean, columns), max(columns[-1])]
            print_row([name, str(len(cells)), *(f"{value:.2f}" for value in values)])


if __name__ == "__main__":
    main()
