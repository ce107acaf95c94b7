#!/usr/bin/env python3
"""Measures how often `diff --fail-over 5%` fails. Prints the table of docs/comparing.md.

The status is 1 if a run against itself fails in over 2% of the pairs, or a loss is caught in under 95%.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import Row, document, parser, print_header, print_row

# Every time is 1/0.9 of the default's, so the throughput is truly 10% lower.
SLOWER = ["--delay", "exp:111.111us", "--think", "exp:1.11111ms", "--hold", "exp:555.556us"]


def main() -> int:
    options = parser(__doc__)
    options.add_argument("--pairs", type=int, default=200)
    arguments = options.parse_args()
    seeds = range(1, arguments.pairs + 1)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:

        def save(seed: int, changes: list[str]) -> str:
            out = str(Path(folder, f"{seed}-{len(changes)}"))
            document(arguments.program, ["--engine", "sim", "--seed", str(seed), "--out", out, *changes])
            return out

        def diff(old: str, new: str) -> list[Row]:
            rows: list[Row] = document(arguments.program, ["diff", old, new, "--fail-over", "5%"])["results"]
            return rows

        usual = list(pool.map(lambda seed: save(seed, []), seeds))
        slower = list(pool.map(lambda seed: save(seed, SLOWER), seeds))
        others = usual[1:] + usual[:1]
        print_header(["The new run", "Pairs that fail", "Single rows that fail"])
        shares = []
        for name, olds, news in [
            ("is the same, with another seed", others, usual),
            ("has lost 10%, with the same seed", usual, slower),
            ("has lost 10%, with another seed", others, slower),
        ]:
            pairs = [[bool(row["worse"]) for row in rows] for rows in pool.map(diff, olds, news)]
            failed, rows_failed = sum(map(any, pairs)), sum(map(sum, pairs)) / sum(map(len, pairs))
            print_row([name, f"{failed} of {len(pairs)}", f"{rows_failed:.1%}"])
            shares.append(failed / len(pairs))
    return int(shares[0] > 0.02 or min(shares[1:]) < 0.95)


if __name__ == "__main__":
    sys.exit(main())
