//! Collects the locks of a quorum, and gives them back where that avoids a deadlock.

use super::message::{Request, Sender, Stamp, ToArbiter, ToAsker};
use super::quorums::Quorums;
use crate::protocol::{Group, ProcessId, Site};

/// When a lock that an older request wants is given back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Yields {
    /// Only once some arbiter has an older request ahead. Until then the rest may yet come.
    AfterFailure,
    AtOnce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Lock {
    Awaited,
    /// It has Failed, or was given back.
    Failed,
    Held,
    /// Held, but an older request wants it.
    Inquired,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Asker {
    pub me: ProcessId,
    pub quorums: Quorums,
    yields: Yields,
    /// The request that has not yet entered.
    request: Option<Request>,
    /// One for each member of the quorum.
    locks: Vec<Lock>,
    missing: usize,
}

impl Asker {
    pub fn new(site: Site, yields: Yields) -> Self {
        let quorums = Quorums::new(site.n());
        Self { me: site.id(), quorums, yields, request: None, locks: Vec::new(), missing: 0 }
    }

    pub fn ask(&mut self, group: Group, sender: &mut Sender) {
        self.request = Some(Request { stamp: sender.clock, process: self.me, group });
        self.missing = self.quorums.size();
        self.locks.resize(self.missing, Lock::Awaited);
        self.tell_quorum(ToArbiter::Request(group), sender);
    }

    pub fn tell_quorum(&self, message: ToArbiter, sender: &mut Sender) {
        sender.tell_arbiters(self.quorums.of(self.me), message);
    }

    pub fn is_waiting_with(&self, stamp: Stamp) -> bool {
        self.request.is_some_and(|request| request.stamp == stamp)
    }

    pub fn stop_waiting(&mut self) -> Option<Request> {
        self.locks.clear();
        self.missing = 0;
        self.request.take()
    }

    /// Takes news of the waiting request, and gives that request if it now has every lock.
    pub fn hear(&mut self, arbiter: ProcessId, news: &ToAsker, sender: &mut Sender) -> Option<Request> {
        let lock = &mut self.locks[self.quorums.place(self.me, arbiter)];
        match news {
            ToAsker::Locked(_) => {
                *lock = Lock::Held;
                self.missing -= 1;
                return if self.missing == 0 { self.stop_waiting() } else { None };
            }
            ToAsker::Failed => *lock = Lock::Failed,
            ToAsker::Inquire => *lock = Lock::Inquired,
            ToAsker::Queued(_) | ToAsker::Invite => return None,
        }
        if self.yields == Yields::AtOnce || self.locks.contains(&Lock::Failed) {
            for (arbiter, lock) in self.quorums.of(self.me).zip(&mut self.locks) {
                if *lock == Lock::Inquired {
                    *lock = Lock::Failed;
                    self.missing += 1;
                    sender.tell_arbiters([arbiter], ToArbiter::Yield);
                }
            }
        }
        None
    }
}
