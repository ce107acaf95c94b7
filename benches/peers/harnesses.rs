//! Harnesses in real time, as they are ordinarily written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::thread;
use std::time::{Duration, Instant};

use crate::ricart::{Event, Nanos, Node, Work};

/// The entries in the window, and the lateness of each message in it.
pub type Seen = (u64, Vec<Nanos>);

/// A node with the events that it has received and that are not yet due.
struct Mailbox {
    work: Work,
    node: Node,
    start: Instant,
    held: BinaryHeap<Reverse<(Nanos, u64, Event)>>,
    arrivals: u64,
    lateness: Vec<Nanos>,
}

impl Mailbox {
    fn new(work: Work, me: usize, start: Instant) -> Self {
        let mut node = Node::new(work, me);
        let held = BinaryHeap::from([Reverse((node.pause(), 0, Event::Timer))]);
        Self { work, node, start, held, arrivals: 0, lateness: Vec::new() }
    }

    fn hold(&mut self, (due, event): (Nanos, Event)) {
        self.arrivals += 1;
        self.held.push(Reverse((due, self.arrivals, event)));
    }

    /// Handles what is due, and gives the next deadline. None at the end of the run.
    fn catch_up(&mut self, mut post: impl FnMut(usize, Nanos, Event)) -> Option<Instant> {
        loop {
            let now = self.start.elapsed().as_nanos() as Nanos;
            match self.held.peek().map(|held| held.0) {
                _ if now >= self.work.end() => return None,
                Some((due, _, event)) if due <= now => {
                    self.held.pop();
                    if event != Event::Timer && self.work.counts(due) {
                        self.lateness.push(now - due);
                    }
                    self.node.handle(event, now, &mut post);
                }
                next => {
                    return Some(
                        self.start + Duration::from_nanos(next.map_or(self.work.end(), |next| next.0)),
                    );
                }
            }
        }
    }
}

fn add_up(nodes: impl Iterator<Item = Seen>) -> Seen {
    let (entries, lateness): (Vec<u64>, Vec<Vec<Nanos>>) = nodes.unzip();
    (entries.iter().sum(), lateness.concat())
}

/// A thread for each node, asleep in `recv_deadline`.
pub fn on_recv_deadline(work: Work) -> Seen {
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..work.n).map(|_| crossbeam_channel::unbounded()).unzip();
    let (senders, inboxes, start) = (&senders, &inboxes, Instant::now());
    let live = |me: usize| {
        let mut mailbox = Mailbox::new(work, me, start);
        while let Some(deadline) = mailbox.catch_up(|to, due, event| senders[to].send((due, event)).unwrap())
        {
            inboxes[me].recv_deadline(deadline).into_iter().for_each(|letter| mailbox.hold(letter));
        }
        (mailbox.node.entries, mailbox.lateness)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..work.n).map(|me| scope.spawn(move || live(me))).collect();
        add_up(threads.into_iter().map(|thread| thread.join().unwrap()))
    })
}

/// A task for each node, on tokio's timers.
pub fn on_tokio(work: Work) -> Seen {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_time().build().unwrap();
    let (senders, inboxes): (Vec<_>, Vec<_>) =
        (0..work.n).map(|_| tokio::sync::mpsc::unbounded_channel()).unzip();
    let start = Instant::now();
    let spawn = |(me, mut inbox): (usize, tokio::sync::mpsc::UnboundedReceiver<_>)| {
        let senders = senders.clone();
        runtime.spawn(async move {
            let mut mailbox = Mailbox::new(work, me, start);
            // A send fails only at the end, when its receiver has finished.
            while let Some(deadline) = mailbox.catch_up(|to, due, event| _ = senders[to].send((due, event))) {
                if let Ok(Some(letter)) = tokio::time::timeout_at(deadline.into(), inbox.recv()).await {
                    mailbox.hold(letter);
                }
            }
            (mailbox.node.entries, mailbox.lateness)
        })
    };
    let tasks: Vec<_> = inboxes.into_iter().enumerate().map(spawn).collect();
    add_up(tasks.into_iter().map(|task| runtime.block_on(task).unwrap()))
}

/// A thread for each node in a blocking `recv`, for work without times. Gives the entries.
pub fn on_blocking_recv(work: Work) -> u64 {
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..work.n).map(|_| crossbeam_channel::unbounded()).unzip();
    let (senders, inboxes, start) = (&senders, &inboxes, Instant::now());
    let live = |me: usize| {
        let (mut node, mut now) = (Node::new(work, me), 0);
        senders[me].send(Some(Event::Timer)).unwrap();
        while let Ok(Some(event)) = inboxes[me].recv() {
            // The clock is needed only to place entries in the window.
            if event == Event::Timer {
                now = start.elapsed().as_nanos() as Nanos;
            }
            node.handle(event, now, |to, _, event| senders[to].send(Some(event)).unwrap());
        }
        node.entries
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..work.n).map(|me| scope.spawn(move || live(me))).collect();
        thread::sleep(Duration::from_nanos(work.end()));
        senders.iter().for_each(|sender| sender.send(None).unwrap());
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}
