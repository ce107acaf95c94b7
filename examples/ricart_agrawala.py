"""Ricart and Agrawala's mutual exclusion, which ignores groups. It has the built-in one's figures:

gme-bench --external 'python3 examples/ricart_agrawala.py' --algorithm ricart_agrawala,ricart-agrawala \
    --engine sim --n 5
"""

from starter import Message, Outbox, Site, serve


class RicartAgrawala:
    """A process enters when all have acknowledged its request. An older request holds that back."""

    def __init__(self, site: Site) -> None:
        self.me, self.n = site.id, site.n
        self.sequence = 0  # The highest seen.
        self.request: int | None = None  # The sequence number of its own, until it leaves.
        self.acks_missing = 0
        self.deferred: list[int] = []

    def on_request(self, group: int, out: Outbox) -> None:
        self.sequence += 1
        self.request, self.acks_missing = self.sequence, self.n - 1
        for other in range(self.n):
            if other != self.me:
                out.send(other, "Request", sequence=self.sequence)
        if self.acks_missing == 0:
            out.enter()

    def on_exit(self, out: Outbox) -> None:
        for other in self.deferred:
            out.send(other, "Ack")
        self.request, self.deferred = None, []

    def on_message(self, sender: int, message: Message, out: Outbox) -> None:
        if message["kind"] == "Ack":
            self.acks_missing -= 1
            if self.acks_missing == 0:
                out.enter()
            return
        self.sequence = max(self.sequence, message["sequence"])
        if self.request is not None and (self.request, self.me) < (message["sequence"], sender):
            self.deferred.append(sender)
        else:
            out.send(sender, "Ack")


if __name__ == "__main__":
    serve(RicartAgrawala)
