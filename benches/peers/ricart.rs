//! The work that every peer does: Ricart-Agrawala on a complete network with FIFO links, and holds
//! and thoughts 2.5 times as long as the delay. It checks nothing and keeps no histogram.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;

pub type Nanos = u64;

#[derive(Clone, Copy)]
pub struct Work {
    pub n: usize,
    pub delay: Nanos,
    /// Otherwise delays are exponential. Holds and thoughts always are.
    pub constant_delay: bool,
    /// The window, after a warm-up of a tenth of it.
    pub duration: Nanos,
}

impl Work {
    pub fn hold(&self) -> Nanos {
        self.delay * 5 / 2
    }

    pub fn end(&self) -> Nanos {
        self.duration + self.duration / 10
    }

    pub fn counts(&self, time: Nanos) -> bool {
        (self.duration / 10..self.end()).contains(&time)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Event {
    Request { from: usize, sequence: u64 },
    Ack,
    Timer,
}

pub struct Node {
    work: Work,
    me: usize,
    sequence: u64,
    request: Option<u64>,
    acks_missing: usize,
    deferred: Vec<usize>,
    last_due: Vec<Nanos>,
    random: Xoshiro256PlusPlus,
    pub entries: u64,
}

impl Node {
    pub fn new(work: Work, me: usize) -> Self {
        let (random, last_due) = (Xoshiro256PlusPlus::seed_from_u64(me as u64), vec![0; work.n]);
        Self {
            work,
            me,
            sequence: 0,
            request: None,
            acks_missing: 0,
            deferred: Vec::new(),
            last_due,
            random,
            entries: 0,
        }
    }

    /// A hold or a thought.
    pub fn pause(&mut self) -> Nanos {
        self.exponential(self.work.hold())
    }

    fn exponential(&mut self, mean: Nanos) -> Nanos {
        if mean == 0 { 0 } else { (mean as f64 * self.random.sample::<f64, _>(Exp1)) as Nanos }
    }

    fn due(&mut self, to: usize, now: Nanos) -> Nanos {
        let delay =
            if self.work.constant_delay { self.work.delay } else { self.exponential(self.work.delay) };
        self.last_due[to] = self.last_due[to].max(now + delay);
        self.last_due[to]
    }

    /// `post` takes the receiver, the due time and the event. A timer is posted to oneself.
    pub fn handle(&mut self, event: Event, now: Nanos, mut post: impl FnMut(usize, Nanos, Event)) {
        let me = self.me;
        match (event, self.request) {
            (Event::Timer, None) => {
                self.sequence += 1;
                (self.request, self.acks_missing) = (Some(self.sequence), self.work.n - 1);
                for to in (0..self.work.n).filter(|to| *to != me) {
                    post(to, self.due(to, now), Event::Request { from: me, sequence: self.sequence });
                }
            }
            (Event::Timer, Some(_)) => {
                self.request = None;
                while let Some(to) = self.deferred.pop() {
                    post(to, self.due(to, now), Event::Ack);
                }
                post(me, now + self.pause(), Event::Timer);
            }
            (Event::Request { from, sequence }, mine) => {
                self.sequence = self.sequence.max(sequence);
                if mine.is_some_and(|mine| (mine, me) < (sequence, from)) {
                    self.deferred.push(from);
                } else {
                    post(from, self.due(from, now), Event::Ack);
                }
            }
            (Event::Ack, _) => {
                self.acks_missing -= 1;
                if self.acks_missing == 0 {
                    self.entries += u64::from(self.work.counts(now));
                    post(me, now + self.pause(), Event::Timer);
                }
            }
        }
    }
}
