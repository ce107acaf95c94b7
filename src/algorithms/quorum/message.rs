//! What askers and arbiters say to each other.

use crate::protocol::{Group, Outbox, ProcessId};

/// A reading of a logical clock. A process's requests are told apart by theirs.
pub type Stamp = u32;

/// The smaller of two is the older.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Request {
    pub stamp: Stamp,
    pub process: ProcessId,
    pub group: Group,
}

/// Replies carry the clock too, or a quiet process would keep making old requests.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    ToArbiter(Stamp, ToArbiter),
    /// With the stamp of the request that it is about, which may be over by the time it comes.
    ToAsker {
        clock: Stamp,
        about: Stamp,
        news: ToAsker,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ToArbiter {
    /// Its stamp is the message's clock.
    Request(Group),
    /// The asker gives the lock back, and waits for it again.
    Yield,
    /// The lock is free once the followers that its holder has invited have left.
    Release {
        invited: u32,
    },
    FollowerLeft,
    /// The request with this stamp has entered as a follower.
    Cancel(Stamp),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ToAsker {
    Locked(Option<Box<Queued>>),
    /// An older request is ahead.
    Failed,
    /// An older request wants the lock.
    Inquire,
    /// More has come since Locked.
    Queued(Box<Queued>),
    /// From a leader.
    Invite,
}

/// What an arbiter tells the holder of its lock about its queue, if holders invite followers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Queued {
    /// The requests for the holder's group.
    pub peers: Vec<Request>,
    /// There is one for another group.
    pub conflict: bool,
}

/// An outbox that puts the sender's clock on each message.
pub struct Sender<'a> {
    pub clock: Stamp,
    pub out: &'a mut Outbox<Message>,
}

impl Sender<'_> {
    pub fn tell_asker(&mut self, request: Request, news: ToAsker) {
        self.out.send(request.process, Message::ToAsker { clock: self.clock, about: request.stamp, news });
    }

    pub fn tell_arbiters(&mut self, arbiters: impl IntoIterator<Item = ProcessId>, message: ToArbiter) {
        for arbiter in arbiters {
            self.out.send(arbiter, Message::ToArbiter(self.clock, message));
        }
    }
}

impl Message {
    pub fn clock(&self) -> Stamp {
        let (Self::ToArbiter(clock, _) | Self::ToAsker { clock, .. }) = self;
        *clock
    }

    pub fn numbers(&self, has_groups: bool) -> usize {
        match self {
            Self::ToArbiter(_, ToArbiter::Request(_)) => 1 + usize::from(has_groups),
            Self::ToArbiter(_, ToArbiter::Cancel(_) | ToArbiter::Release { invited: 1.. }) => 2,
            Self::ToArbiter(..) => 1,
            Self::ToAsker { news: ToAsker::Locked(Some(queued)) | ToAsker::Queued(queued), .. } => {
                2 + 2 * queued.peers.len()
            }
            Self::ToAsker { .. } => 2,
        }
    }
}
