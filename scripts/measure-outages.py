#!/usr/bin/env python3
"""Measures what pauses, crashes and reordering do to each algorithm. Prints the table of docs/outages.md."""

from program import Row, document, parser, print_header, print_row, simulate

ALGORITHMS = ["--algorithm", "all,lease:300ms"]
# Process 6 is a leaf of the tree, and asks for nothing.
SYSTEM = ["--n", "7", "--clients", "1,6=0", "--trials", "10"]
OUTAGES = {
    "A bystander pauses": ["--pause", "6@1s+1s"],
    "A holder pauses": ["--pause", "holder@1s+1s"],
    "A bystander crashes": ["--crash", "6@1s"],
    "A holder crashes": ["--crash", "holder@1s"],
}


def effect(row: Row) -> str:
    if row["violations"]:
        return "**two groups inside**"
    if row["blocked"]:
        return "blocked"
    stall = row["longest_stall_ns"]["mean"] / 1e9
    return f"stalls {stall:.2f} s" if stall >= 0.05 else "goes on"


def needs_order(program: str, algorithm: str) -> str:
    checked = document(program, ["check", "--algorithm", algorithm, "--links", "reorder", "--n", "3"])
    if any(found["claimed"] for it in checked["examinations"] for found in it["findings"]):
        return "yes"
    checked = document(program, ["check", "--algorithm", algorithm, "--links", "reorder", "--no-search"])
    return "not found" if checked["passed"] else "yes"


def main() -> None:
    program = parser(__doc__).parse_args().program
    print_header(["Algorithm", *OUTAGES, "Needs ordered links"], len(OUTAGES) + 2)
    columns = [simulate(program, [*ALGORITHMS, *SYSTEM, *outage]) for outage in OUTAGES.values()]
    for rows in zip(*columns, strict=True):
        algorithm = rows[0]["algorithm"]
        print_row([f"`{algorithm}`", *map(effect, rows), needs_order(program, algorithm)])


if __name__ == "__main__":
    main()
