//! The token of `dynamic`: the queue, the heirs, and the session that is under way.

use std::cmp::Reverse;
use std::time::Duration;

use super::copies::Record;
use super::route::{Pointer, Request};
use super::session::{Admission, Done, Session};
use crate::protocol::{Group, ProcessId};

/// Requests that have missed a holder go to the last heir, so with two they overtake the token.
const HEIRS: usize = 2;

/// A group ranks by its age times its size plus this. Size buys a little throughput, and age a
/// much shorter tail of waits.
const SIZE_OFFSET: usize = 7;

/// Leases pay only if several members may come back for the same group.
const FEWEST_FOR_LEASES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// The groups that wait: those of the heirs in their order, and then the rest as they came.
    queue: Vec<Waiting>,
    /// So many groups' first askers have been promised the token.
    heirs: usize,
    /// To the last heir, or else to the holder.
    pub newest: Pointer,
    pub session: Option<Session>,
    pub copies: Record,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Waiting {
    requests: Vec<Request>,
    /// In sessions, from 1.
    age: usize,
}

impl Token {
    pub fn new(holder: Pointer) -> Self {
        Self { queue: Vec::new(), heirs: 0, newest: holder, session: None, copies: Record::new() }
    }

    pub fn numbers(&self) -> usize {
        let queue: usize = self.queue.iter().map(|waiting| 3 + 2 * waiting.requests.len()).sum();
        5 + queue + self.session.as_ref().map_or(0, Session::numbers)
    }

    pub fn is_awaited(&self) -> bool {
        !self.queue.is_empty()
    }

    /// To the first heir, or else to the holder.
    pub fn next(&self) -> Pointer {
        match self.heirs as u64 {
            0 => self.newest,
            heirs => Pointer { stamp: self.newest.stamp + 1 - heirs, to: self.queue[0].requests[0].process },
        }
    }

    pub fn enqueue(&mut self, request: Request) {
        match self.place_of(request.group) {
            Some(place) => self.queue[place].requests.push(request),
            None => self.queue.push(Waiting { requests: vec![request], age: 1 }),
        }
    }

    /// Ignores a Done that is not due.
    pub fn count_done(&mut self, from: ProcessId, done: Done) {
        if !self.session.as_mut().is_some_and(|session| session.count_done(done.request)) {
            return;
        }
        self.session.take_if(|session| session.is_over());
        if done.with_copies {
            self.copies.note(from != done.request.process);
        }
        done.next_requests.into_iter().for_each(|request| self.enqueue(request));
    }

    /// Copies are of use only while another group waits for the session's end.
    pub fn admission(&self, collector: ProcessId, lease: Option<Duration>) -> Admission {
        let with_copies = self.is_awaited() && self.copies.wants_copies();
        Admission { collector, pointer: self.next(), lease, with_copies }
    }

    /// Adds to the session those who may still join it, and returns them.
    pub fn take_latecomers(&mut self) -> Option<Vec<Request>> {
        let place = self.place_of(self.session.as_ref()?.group)?;
        let session = self.session.as_mut().filter(|it| it.takes_latecomers() || self.queue.len() == 1)?;
        let latecomers = self.queue.remove(place).requests;
        session.add(&latecomers);
        Some(latecomers)
    }

    /// The members of the next session, unless the token has to go to an heir first. A lone
    /// member is made an heir, since the token can do the work of its Start.
    pub fn take_members(&mut self, holder: ProcessId) -> Option<Vec<Request>> {
        let place = if self.heirs > 0 { 0 } else { self.best()? };
        let requests = &self.queue[place].requests;
        if requests[0].process != holder && (self.heirs > 0 || requests.len() == 1) {
            // A larger group would start a hop later by way of an heir.
            self.name_heirs(1);
            return None;
        }
        self.heirs = self.heirs.saturating_sub(1);
        self.queue.iter_mut().for_each(|waiting| waiting.age += 1);
        Some(self.queue.remove(place).requests)
    }

    /// Names heirs, as long as the best group is no larger than this.
    pub fn name_heirs(&mut self, largest: usize) {
        while self.heirs < HEIRS
            && let Some(place) = self.best().filter(|place| self.queue[*place].requests.len() <= largest)
        {
            self.newest = Pointer { stamp: self.newest.stamp + 1, to: self.queue[place].requests[0].process };
            self.queue[self.heirs..=place].rotate_right(1);
            self.heirs += 1;
        }
    }

    /// Members of a group that has a third of the requests often come straight back for it.
    pub fn deserves_leases(&self, members: usize) -> bool {
        let others: usize = self.queue.iter().map(|waiting| waiting.requests.len()).sum();
        members >= FEWEST_FOR_LEASES && (1..2 * members).contains(&others)
    }

    fn place_of(&self, group: Group) -> Option<usize> {
        self.queue.iter().position(|waiting| waiting.requests[0].group == group)
    }

    /// Of the groups without an heir.
    fn best(&self) -> Option<usize> {
        let rank = |waiting: &Waiting| waiting.age * (waiting.requests.len() + SIZE_OFFSET);
        (self.heirs..self.queue.len()).min_by_key(|place| Reverse(rank(&self.queue[*place])))
    }
}
