"""A group mutual exclusion algorithm for gme-bench. It is named after this file.

    gme-bench check --external 'python3 THIS_FILE' --out faults
    gme-bench show --external 'python3 THIS_FILE'
    gme-bench --external 'python3 THIS_FILE' --engine sim

Edit the class Algorithm. An object of it is one process. Its fields are all that it remembers, so use
no globals, randomness or clock. Outbox and Site, below, say what it can do and what it knows.
"""

from __future__ import annotations

import sys

sys.path.append(sys.path.pop(0))  # So that a file named token.py, say, hides no standard module.

import ast
import hashlib
import json
import os
import traceback
from typing import Any, NamedTuple


class Algorithm:
    """A coordinator admits requests in order of arrival, while they are for the group that is inside."""

    reach = "coordinator"  # Whom a process may send to: "everyone", "tree" or "coordinator".
    concurrent_occupancy = True  # The claim that nobody waits for their own group to leave.

    def __init__(self, site: Site) -> None:
        self.coordinator = site.coordinator
        # Only the coordinator uses these.
        self.queue: list[list[int]] = []  # Who waits, and for which group.
        self.inside = 0
        self.group: int | None = None  # Of those who are inside.

    def on_request(self, group: int, out: Outbox) -> None:
        out.send(self.coordinator, "Request", group=group)

    def on_exit(self, out: Outbox) -> None:
        out.send(self.coordinator, "Release")

    def on_message(self, sender: int, message: Message, out: Outbox) -> None:
        if message["kind"] == "Grant":
            out.enter()
        elif message["kind"] == "Request":
            self.queue.append([sender, message["group"]])
        elif message["kind"] == "Release":
            self.inside -= 1
            if self.inside == 0:
                self.group = None
        while self.queue and self.group in (None, self.queue[0][1]):
            process, self.group = self.queue.pop(0)
            self.inside += 1
            out.send(process, "Grant")


# Nothing below needs editing.

Message = dict[str, Any]


class Site(NamedTuple):
    """What a process knows when it starts. Processes and groups are numbered from 0."""

    id: int
    n: int
    groups: int
    coordinator: int
    centre: int
    parent: int | None  # In the network's spanning tree.
    children: list[int]
    slots: int | None
    switch_cost_ns: int
    switch_cost_ns_by_group: dict[str, int]


class Outbox:
    """What a handler can do."""

    def __init__(self, event: dict[str, Any]) -> None:
        self._event = event
        self._answer: dict[str, Any] = {}

    def send(self, to: int, kind: str, /, **fields: Any) -> None:
        """The receiver gets {"kind": kind, **fields}. Messages on one link keep their order."""
        self._answer.setdefault("send", []).append({"to": to, "message": {"kind": kind, **fields}})

    def enter(self, role: str | None = None) -> None:
        """Once for each request. Waits are also reported by role."""
        assert "enter" not in self._answer, "entered twice"
        self._answer["enter"] = role or True

    def set_timer(self, timer: int, after_ns: int | None) -> None:
        """Has on_timer(self, timer, out) called once, after this long. None cancels the timer."""
        self._answer.setdefault("timers", []).append({"timer": timer, "after_ns": after_ns})

    def now_ns(self) -> int:
        """The time since the trial began."""
        assert "now_ns" in self._event, "set reads_time = True in the class"
        return int(self._event["now_ns"])


def describe(algorithm: type[Any]) -> dict[str, Any]:
    """The answer to hello. Saved results are tied to the files that the program has loaded."""
    loaded = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    sources = []
    for path in filter(os.path.isfile, loaded):
        with open(path, "rb") as file:
            sources.append(hashlib.sha256(file.read()).hexdigest())
    name = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    keys = ["reach", "concurrent_occupancy", "may_starve", "safe_only_if_timely", "reads_time"]
    declared = {key: getattr(algorithm, key) for key in keys if hasattr(algorithm, key)}
    build = hashlib.sha256(repr([sorted(sources), sys.argv[1:]]).encode()).hexdigest()
    return {"version": 1, "name": name, "build": build, **declared}


def as_text(state: dict[str, Any]) -> str:
    try:
        ast.literal_eval(text := repr(state))
    except (SyntaxError, ValueError):
        raise TypeError(f"fields may hold only plain values, lists, tuples, sets and dicts: {text}") from None
    return text


def handle(algorithm: type[Any], event: dict[str, Any]) -> dict[str, Any]:
    """Runs one handler, on a process that is made from the event's state."""
    kind, out = event["event"], Outbox(event)
    if kind == "start":
        process = algorithm(Site(*(event["site"][key] for key in Site._fields)))
        as_text(vars(process))  # Refuses a defaultdict, say, which would come back as a plain one.
    else:
        process, state = object.__new__(algorithm), event["state"]
        process.__dict__ = ast.literal_eval(state) if isinstance(state, str) else state
        if kind == "message":
            process.on_message(event["from"], event["message"], out)
        elif kind == "request":
            process.on_request(event["group"], out)
        elif kind == "timer":
            process.on_timer(event["timer"], out)
        else:
            process.on_exit(out)
    return {"serial": event["serial"], "state": vars(process), **out._answer}


to_json = json.JSONEncoder(separators=(",", ":"), default=repr, check_circular=False).encode


def encode(answer: dict[str, Any]) -> str:
    """JSON would change tuples, sets and keys that are numbers. A state with those goes as Python text."""
    line = to_json(answer)
    if json.loads(line) == answer and "Infinity" not in line:
        return line
    answer["state"] = as_text(answer["state"])
    line = to_json(answer)
    if json.loads(line) != answer:
        raise TypeError(f"messages may hold lists, but no tuples, sets or keys that are numbers: {answer}")
    return line


def serve(algorithm: type[Any]) -> None:
    """Answers each line of standard input. print() goes to standard error, so it is safe to use."""
    if sys.stdin.isatty():
        sys.exit(f"Run this through gme-bench: gme-bench check --external 'python3 {sys.argv[0]}'")
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        event = json.loads(line.decode())
        try:
            answer = describe(algorithm) if event["event"] == "hello" else handle(algorithm, event)
        except Exception as error:  # noqa: BLE001 (any of them is a fault to show)
            frames = traceback.extract_tb(error.__traceback__)
            place = [frame for frame in frames if frame.name not in vars(Outbox)][-1]
            where = f"{os.path.basename(place.filename)}, line {place.lineno}"
            answer = {"serial": event["serial"], "error": f"{type(error).__name__}: {error} ({where})"}
        answers.write(encode(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    serve(Algorithm)
