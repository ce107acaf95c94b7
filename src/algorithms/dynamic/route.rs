//! How a request finds the token: along pointers, with long paths compressed behind it.

use crate::protocol::{Group, ProcessId};

/// A request is forwarded this often before it starts to leave a trail. Most arrive sooner.
const FORWARDS_WITHOUT_TRAIL: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub process: ProcessId,
    /// A process numbers its requests, so that a late copy of a Start or a Done matches nothing.
    pub number: u32,
    pub group: Group,
}

/// Names a process that has had the token, has it, or is sure to get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// The token's holders are numbered in order.
    pub stamp: u64,
    pub to: ProcessId,
}

/// A request on its way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Routed {
    pub request: Request,
    /// That of the pointer that it last followed.
    stamp: u64,
    forwards: u8,
    /// The later forwarders. Each is owed a Found.
    pub trail: Vec<ProcessId>,
}

impl Routed {
    pub fn new(request: Request) -> Self {
        Self { request, stamp: 0, forwards: 0, trail: Vec::new() }
    }
}

/// What one process knows of where the token is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Router {
    me: ProcessId,
    /// To the newest holder or heir that it has heard of.
    pub pointer: Pointer,
    /// The group of a session that it has opened, and the heir who may still admit latecomers to
    /// that. Other requests go on to the second heir, and so overtake the token.
    opened: Option<(Group, Pointer)>,
    /// The Founds that it is owed. It keeps the token until it has them, so that no request chases
    /// the token for ever.
    founds_due: usize,
}

impl Router {
    pub fn new(me: ProcessId, first: Pointer) -> Self {
        Self { me, pointer: first, opened: None, founds_due: 0 }
    }

    pub fn learn(&mut self, pointer: Pointer) {
        if pointer.stamp > self.pointer.stamp {
            (self.pointer, self.opened) = (pointer, None);
        }
    }

    pub fn note_opening(&mut self, group: Group, collector: Pointer) {
        self.opened = Some((group, collector));
    }

    pub fn count_found(&mut self, pointer: Pointer) {
        self.learn(pointer);
        self.founds_due -= 1;
    }

    pub fn awaits_founds(&self) -> bool {
        self.founds_due > 0
    }

    /// Where a request goes from a process without the token. None if it is to wait here.
    pub fn forward(&mut self, routed: &mut Routed) -> Option<ProcessId> {
        // A request can be the first news that this process is an heir.
        self.learn(Pointer { stamp: routed.stamp, to: self.me });
        let pointer = match self.opened {
            Some((group, heir)) if group == routed.request.group && heir.stamp > routed.stamp => heir,
            _ => self.pointer,
        };
        if pointer.to == self.me {
            return None;
        }
        routed.stamp = pointer.stamp;
        if routed.forwards < FORWARDS_WITHOUT_TRAIL {
            routed.forwards += 1;
        } else {
            routed.trail.push(self.me);
            self.founds_due += 1;
        }
        Some(pointer.to)
    }
}
