//! What messages cost a process: its time, one thing after another, and its bandwidth.
//!
//! It receives a message, runs the handler, and sends what that gave, before it turns to the next.
//! All is reckoned from when the last piece of work was due to end, so a thread's lateness does
//! not add up.

use std::collections::VecDeque;

use crate::base::{Law, Nanos, SECOND, Stream};
use crate::measure::Window;
use crate::model::Network;
use crate::protocol::ProcessId;

pub struct MessageCosts<M> {
    handling: Option<Law>,
    bandwidth: Option<f64>,
    draws: Stream,
    window: Window,
    processor: Server,
    link: Server,
    /// Each with its arrival. The first is being received.
    inbox: VecDeque<(Nanos, ProcessId, M)>,
}

#[derive(Default)]
struct Server {
    free_at: Nanos,
    /// Within the window.
    busy: Nanos,
}

impl Server {
    /// Gives the end of work that can start at `ready`.
    fn serve(&mut self, ready: Nanos, length: Nanos, window: &Window) -> Nanos {
        let start = self.free_at.max(ready);
        self.free_at = start.saturating_add(length);
        self.busy += window.overlap(start, self.free_at);
        self.free_at
    }
}

impl<M> MessageCosts<M> {
    pub fn new(&Network { handling, bandwidth, .. }: &Network, draws: Stream, window: Window) -> Self {
        let (processor, link, inbox) = Default::default();
        Self { handling, bandwidth, draws, window, processor, link, inbox }
    }

    fn handle(&mut self, ready: Nanos) -> Nanos {
        let Some(law) = self.handling else { return ready };
        self.processor.serve(ready, law.draw(&mut self.draws), &self.window)
    }

    /// When the last bit of a message leaves, if its sending can begin at `ready`.
    pub fn send(&mut self, ready: Nanos, bytes: u64) -> Nanos {
        let handled = self.handle(ready);
        let Some(bits_per_s) = self.bandwidth else { return handled };
        self.link.serve(
            handled,
            (8.0 * bytes as f64 * SECOND as f64 / bits_per_s).round() as Nanos,
            &self.window,
        )
    }

    /// If no other message is ahead of it, gives the time at which it will have been received.
    pub fn arrive(&mut self, now: Nanos, from: ProcessId, message: M) -> Option<Nanos> {
        self.inbox.push_back((now, from, message));
        (self.inbox.len() == 1).then(|| self.handle(now))
    }

    /// It has been paused, so the work that waits starts no earlier.
    pub fn idle_until(&mut self, now: Nanos) {
        self.processor.free_at = self.processor.free_at.max(now);
    }

    pub fn received(&mut self) -> (ProcessId, M) {
        let (_, from, message) = self.inbox.pop_front().expect("a message was being received");
        (from, message)
    }

    /// Turns to the next message, if one waits, and gives the time at which it will have been received.
    pub fn receive_next(&mut self) -> Option<Nanos> {
        let arrival = self.inbox.front()?.0;
        Some(self.handle(arrival))
    }

    /// Of its time or of its link's, whichever is more.
    pub fn busy(&self) -> Nanos {
        self.processor.busy.max(self.link.busy)
    }
}
