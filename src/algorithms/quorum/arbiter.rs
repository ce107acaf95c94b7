//! Maekawa's arbiter, which grants its lock to one request at a time, the oldest first.

use super::message::{Queued, Request, Sender, Stamp, ToArbiter, ToAsker};
use crate::protocol::ProcessId;

/// The part of a process that grants locks.
pub trait Arbitrate {
    fn hear(&mut self, from: ProcessId, clock: Stamp, message: ToArbiter, sender: &mut Sender);
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Arbiter {
    /// Holders invite followers, and so are told of the queue.
    reports_queue: bool,
    grant: Option<Grant>,
    /// Oldest first. It is no longer than a quorum.
    queue: Vec<Request>,
    /// The queued requests that have neither heard Failed nor yielded.
    untold: Vec<Request>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Grant {
    holder: Request,
    inquired: bool,
    /// The holder will invite nobody more, so it needs no news of the queue.
    closed: bool,
    released: bool,
    /// Those invited less those that have left. Some may leave before the Release tells of them.
    followers: i64,
}

impl Arbitrate for Arbiter {
    fn hear(&mut self, from: ProcessId, clock: Stamp, message: ToArbiter, sender: &mut Sender) {
        match message {
            ToArbiter::Request(group) => {
                let request = Request { stamp: clock, process: from, group };
                self.enqueue(request);
                self.untold.push(request);
                self.report(request, sender);
            }
            ToArbiter::Yield => {
                let holder = self.grant().holder;
                self.grant = None;
                self.enqueue(holder);
            }
            ToArbiter::Release { invited } => {
                let grant = self.grant();
                (grant.released, grant.closed) = (true, true);
                grant.followers += i64::from(invited);
            }
            ToArbiter::FollowerLeft => self.grant().followers -= 1,
            ToArbiter::Cancel(stamp) => {
                let is_other = |request: &Request| (request.stamp, request.process) != (stamp, from);
                self.queue.retain(is_other);
                self.untold.retain(is_other);
                self.grant.take_if(|grant| !is_other(&grant.holder));
            }
        }
        self.grant.take_if(|grant| grant.released && grant.followers == 0);
        self.grant_if_free(sender);
        self.avoid_deadlock(sender);
    }
}

impl Arbiter {
    pub fn reporting_queue() -> Self {
        Self { reports_queue: true, ..Self::default() }
    }

    fn grant(&mut self) -> &mut Grant {
        self.grant.as_mut().expect("the lock is held")
    }

    fn enqueue(&mut self, request: Request) {
        self.queue.insert(self.queue.partition_point(|queued| *queued < request), request);
    }

    fn report(&mut self, request: Request, sender: &mut Sender) {
        if let Some(grant) = self.grant.as_mut().filter(|grant| !grant.closed) {
            let queued = queued(&[request], grant.holder);
            grant.closed = queued.conflict;
            sender.tell_asker(grant.holder, ToAsker::Queued(queued));
        }
    }

    fn grant_if_free(&mut self, sender: &mut Sender) {
        if self.grant.is_some() || self.queue.is_empty() {
            return;
        }
        let holder = self.queue.remove(0);
        self.untold.retain(|request| *request != holder);
        let queued = self.reports_queue.then(|| queued(&self.queue, holder));
        let closed = queued.as_ref().is_none_or(|queued| queued.conflict);
        self.grant = Some(Grant { holder, inquired: false, closed, released: false, followers: 0 });
        sender.tell_asker(holder, ToAsker::Locked(queued));
    }

    /// Asks for the lock back if the oldest request waits for it. All others must hear that they
    /// have failed, also one that was the oldest when it came: that is Sanders' fix.
    fn avoid_deadlock(&mut self, sender: &mut Sender) {
        let Some(grant) = &mut self.grant else { return };
        let challenger = self.queue.first().filter(|oldest| **oldest < grant.holder);
        if challenger.is_some() && !grant.inquired && !grant.released {
            grant.inquired = true;
            sender.tell_asker(grant.holder, ToAsker::Inquire);
        }
        for request in self.untold.extract_if(.., |request| Some(&*request) != challenger) {
            sender.tell_asker(request, ToAsker::Failed);
        }
    }
}

fn queued(requests: &[Request], holder: Request) -> Box<Queued> {
    let peers = Vec::from_iter(requests.iter().copied().filter(|request| request.group == holder.group));
    Box::new(Queued { conflict: peers.len() < requests.len(), peers })
}
