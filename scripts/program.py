"""What the measuring scripts share: running gme-bench, and printing a Markdown table."""

import argparse
import json
import subprocess
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=description)
    found.add_argument("program", help="the path of a release build of gme-bench")
    return found


def document(program: str, words: Iterable[str]) -> Row:
    """What the command prints as JSON. A fault, with its status of 1, is a result too."""
    done = subprocess.run([program, *words, "--format", "json"], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(f"{' '.join(done.args)}: {done.stderr}")
    printed: Row = json.loads(done.stdout)
    return printed


def simulate(program: str, words: Iterable[str]) -> list[Row]:
    results: list[Row] = document(program, ["--engine", "sim", *words])["results"]
    return results


def print_header(header: list[str], text_columns: int = 1) -> None:
    print_row(header)
    print(f"|{'---|' * text_columns}{'--:|' * (len(header) - text_columns)}")


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
