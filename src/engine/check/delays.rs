//! The timing of one random schedule. Each draws a character of its own, since faults hide at the
//! extremes: one link far slower than the rest, or holds that overlap without a gap.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::base::Stream;
use crate::protocol::{Group, ProcessId};

pub type Ticks = u64;

/// No delay, hold or thought is longer. So every schedule is fair, however uneven.
const LONGEST: Ticks = 1_000;

#[derive(Clone, Copy)]
enum Link {
    Ordinary,
    Starved,
    /// Holds its messages back, and lets them go together once in so many ticks.
    Bursty(Ticks),
}

#[derive(Clone, Copy)]
enum Choice {
    Random,
    /// Process i always asks for group i mod m.
    Fixed,
    /// This process asks for the last group, and all others for the first.
    Loner(ProcessId),
}

pub struct Delays {
    stream: Stream,
    n: usize,
    groups: Group,
    choice: Choice,
    longest_thought: Ticks,
    longest_hold: Ticks,
    longest_ordinary_delay: Ticks,
    /// At `from * n + to`: the link's kind, and when its last message is due.
    links: Vec<(Link, Ticks)>,
}

/// One of the options, each as likely as another.
pub fn pick<T: Copy>(stream: &mut Stream, options: &[T]) -> T {
    *options.choose(stream).expect("there is an option")
}

impl Delays {
    pub fn new(mut stream: Stream, n: usize, groups: Group) -> Self {
        let starved = pick(&mut stream, &[0.0, 0.0, 0.05, 0.25]);
        let bursty = pick(&mut stream, &[0.0, 0.0, 0.2, 0.7]);
        let link = |_| match stream.random::<f64>() {
            draw if draw < starved => (Link::Starved, 0),
            draw if draw < starved + bursty => (Link::Bursty(stream.random_range(20..=LONGEST / 4)), 0),
            _ => (Link::Ordinary, 0),
        };
        let links = (0..n * n).map(link).collect();
        let loner = Choice::Loner(stream.random_range(0..n));
        Self {
            choice: pick(&mut stream, &[Choice::Random, Choice::Random, Choice::Fixed, loner]),
            longest_thought: pick(&mut stream, &[1, 1, 10, 100, LONGEST]),
            longest_hold: pick(&mut stream, &[10, 100, LONGEST]),
            longest_ordinary_delay: pick(&mut stream, &[2, 10, 100]),
            stream,
            n,
            groups,
            links,
        }
    }

    pub fn group(&mut self, process: ProcessId) -> Group {
        match self.choice {
            Choice::Random => self.stream.random_range(0..self.groups),
            Choice::Fixed => process as Group % self.groups,
            Choice::Loner(loner) => Group::from(process == loner) * (self.groups - 1),
        }
    }

    pub fn thought(&mut self) -> Ticks {
        self.stream.random_range(0..=self.longest_thought)
    }

    pub fn hold(&mut self) -> Ticks {
        self.stream.random_range(1..=self.longest_hold)
    }

    /// Whatever time it was set for.
    pub fn timer(&mut self) -> Ticks {
        let longest = pick(&mut self.stream, &[10, LONGEST, LONGEST, LONGEST]);
        self.stream.random_range(1..=longest)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.stream.random_range(0..end)
    }

    /// Early enough for most schedules to be under way still.
    pub fn crash(&mut self) -> Ticks {
        self.stream
            .random_range(0..=self.longest_thought + self.longest_hold + 4 * self.longest_ordinary_delay)
    }

    /// When a message that is sent now arrives: never before the one sent ahead of it.
    pub fn arrival(&mut self, from: ProcessId, to: ProcessId, now: Ticks) -> Ticks {
        let (link, last) = &mut self.links[from * self.n + to];
        let due = match *link {
            Link::Ordinary => now + self.stream.random_range(1..=self.longest_ordinary_delay),
            Link::Starved => now + self.stream.random_range(1..=LONGEST),
            Link::Bursty(period) => (now + 1).next_multiple_of(period),
        };
        *last = due.max(*last);
        *last
    }
}
