//! Maekawa_M's arbiter, which grants its lock to any number of one group: that of the oldest request.
//!
//! The oldest request of all is thus granted by every arbiter in the end, so there is no deadlock.

use super::arbiter::Arbitrate;
use super::message::{Request, Sender, Stamp, ToArbiter, ToAsker};
use crate::protocol::ProcessId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroupArbiter {
    /// Oldest first. There is one at most from each process.
    requests: Vec<(Request, Status)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Status {
    Waiting,
    Holding,
    /// Holding, and asked to give the lock back.
    Inquired,
}

impl Arbitrate for GroupArbiter {
    fn hear(&mut self, from: ProcessId, clock: Stamp, message: ToArbiter, sender: &mut Sender) {
        let place = || self.requests.iter().position(|(it, _)| it.process == from).expect("it has asked");
        match message {
            ToArbiter::Request(group) => {
                let request = Request { stamp: clock, process: from, group };
                let place = self.requests.partition_point(|(it, _)| *it < request);
                self.requests.insert(place, (request, Status::Waiting));
            }
            ToArbiter::Yield => {
                let place = place();
                self.requests[place].1 = Status::Waiting;
            }
            ToArbiter::Release { .. } => _ = self.requests.remove(place()),
            ToArbiter::FollowerLeft | ToArbiter::Cancel(_) => unreachable!("nobody invites followers"),
        }
        self.serve_oldest_group(sender);
    }
}

impl GroupArbiter {
    fn serve_oldest_group(&mut self, sender: &mut Sender) {
        let Some(&(oldest, _)) = self.requests.first() else { return };
        let holder = self.requests.iter().find(|(_, status)| *status != Status::Waiting);
        let must_recall = holder.is_some_and(|(holder, _)| holder.group != oldest.group);
        for (request, status) in &mut self.requests {
            if must_recall && *status == Status::Holding {
                *status = Status::Inquired;
                sender.tell_asker(*request, ToAsker::Inquire);
            } else if !must_recall && *status == Status::Waiting && request.group == oldest.group {
                *status = Status::Holding;
                sender.tell_asker(*request, ToAsker::Locked(None));
            }
        }
    }
}
