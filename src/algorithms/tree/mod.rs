//! GME-alpha, GME-beta and GME-gamma (Beauquier et al.) and OptimalGME, reconstructed from the
//! prose of V. Madenur and N. Mittal, "A delay-optimal group mutual exclusion algorithm for a tree
//! network", sections 3 and 4.
//!
//! Requests climb to the root, which queues their groups and runs a session for each in three
//! waves: Open and Close go down, and Done comes back. The four differ in whether Open goes to
//! all children, and in whether and when the root moves.

mod askers;
mod debtors;
mod moving_root;

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};
use askers::Askers;
use debtors::Debtors;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// A fixed root; Open goes to every child.
    Alpha,
    /// A fixed root; Open goes to the children that asked.
    Beta,
    /// The root moves to a member of the next session once this one has ended.
    Gamma,
    /// The root moves as this session starts to close, and the new root collects the Dones.
    Optimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Group),
    Open(Group),
    /// Admits those recorded, and closes the session behind it.
    OpenOnce(Group),
    Close,
    Done,
    Root(Box<Handover>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Handover {
    next: Group,
    /// OptimalGME only: the session that this message closes, or opens once, on its path. As a
    /// message of its own, that would let a Done overtake the change of parent.
    ending: Option<Group>,
    queue: VecDeque<Group>,
    /// The groups that wait on the sender's side of the link.
    side: SmallVec<[Group; 16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Session {
    group: Group,
    closed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TreeProcess {
    me: ProcessId,
    variant: Variant,
    /// None at the root.
    parent: Option<ProcessId>,
    /// Alpha only: the children, who all hear of every session.
    audience: Box<[ProcessId]>,
    session: Option<Session>,
    inside: bool,
    /// The neighbours that owe this process a Done.
    debtors: Debtors,
    askers: Askers,
    /// At the root: the groups that wait, each once, in order of arrival.
    queue: VecDeque<Group>,
    /// At a root that has moved: its own group, which opens as soon as no session is left.
    next: Option<Group>,
}

pub fn algorithm(variant: Variant) -> Algorithm {
    let (name, style, authors, bounds) = match variant {
        Variant::Alpha => ("alpha", 5, "Beauquier et al.", "3(n-1) + h_I messages; sync 3h_I"),
        Variant::Beta => ("beta", 4, "Beauquier et al.", "4h_I messages; sync 3h_I"),
        Variant::Gamma => ("gamma", 2, "Beauquier et al.", "4h messages; sync 3h"),
        Variant::Optimal => ("optimal", 0, "Madenur and Mittal", "3h messages; sync h"),
    };
    let good_for = match variant {
        Variant::Alpha => "a shallow tree, few groups, and nearly all asking",
        Variant::Beta => "a shallow tree, with few messages",
        Variant::Gamma => "a tree where the same corner asks again and again",
        Variant::Optimal => "a deep tree with many groups and short holds",
    };
    let algorithm = Algorithm::new(name, Reach::TreeNeighbours, move |site| TreeProcess::new(site, variant));
    let source = format!("{authors} (reconstruction)");
    algorithm
        .built_in(style)
        .source(&source)
        .bounds(bounds)
        .good_for(good_for)
        .claims_concurrent_occupancy()
        .keeps_groups_on_paths()
}

impl TreeProcess {
    pub fn new(site: Site, variant: Variant) -> Self {
        let me = site.id();
        Self {
            me,
            variant,
            parent: site.tree().parent(me),
            audience: if variant == Variant::Alpha { site.tree().children(me) } else { &[] }.into(),
            session: None,
            inside: false,
            debtors: Debtors::new(site.tree().neighbours(me).len()),
            askers: Askers::default(),
            queue: VecDeque::new(),
            next: None,
        }
    }

    fn ask(&mut self, asker: ProcessId, group: Group, out: &mut Outbox<Message>) {
        // It has crossed a Root, whose receiver has queued the group.
        if Some(asker) == self.parent {
            return;
        }
        let session = self.session.filter(|session| session.group == group);
        // Alpha opens unasked, so a Request can cross the Open that serves it. To tell such a one
        // from a new one, a new one is held back until the Done has gone.
        let may_cross_open = self.variant == Variant::Alpha && session.is_some();
        if may_cross_open && self.debtors.contains(asker) {
            return;
        }
        if session.is_some_and(|session| !session.closed) {
            self.admit(asker, Session { group, closed: false }, out);
        } else if self.askers.record(group, asker) {
            match self.parent {
                None => self.queue.push_back(group),
                Some(_) if may_cross_open => {}
                Some(parent) => out.send(parent, Message::Request(group)),
            }
        }
    }

    #[inline]
    fn admit(&mut self, asker: ProcessId, Session { group, closed }: Session, out: &mut Outbox<Message>) {
        if asker == self.me {
            self.inside = true;
            out.enter();
        } else if self.debtors.insert(asker) {
            out.send(asker, if closed { Message::OpenOnce(group) } else { Message::Open(group) });
        }
    }

    fn open(&mut self, session: Session, out: &mut Outbox<Message>) {
        self.session = Some(session);
        for asker in self.askers.take(session.group) {
            self.admit(asker, session, out);
        }
        for child in 0..self.audience.len() {
            self.admit(self.audience[child], session, out);
        }
    }

    fn close(&mut self, out: &mut Outbox<Message>) {
        if let Some(session) = &mut self.session {
            session.closed = true;
        }
        self.debtors.for_each(|debtor| out.send(*debtor, Message::Close));
    }

    /// Takes every step that needs no further message.
    #[inline(always)]
    fn advance(&mut self, out: &mut Outbox<Message>) {
        let is_over = self.session.is_some_and(|it| it.closed) & !self.inside & self.debtors.is_empty();
        if is_over | self.next.is_some() | !self.queue.is_empty() {
            self.take_steps(out);
        }
    }

    fn take_steps(&mut self, out: &mut Outbox<Message>) {
        loop {
            match self.session {
                Some(Session { group, closed: true }) if !self.inside && self.debtors.is_empty() => {
                    self.finish(group, out);
                }
                Some(Session { group, closed: false }) if !self.queue.is_empty() => match self.variant {
                    Variant::Optimal => self.move_root(Some(group), out),
                    _ => self.close(out),
                },
                None if self.next.is_some() || !self.queue.is_empty() => self.start_session(out),
                _ => return,
            }
        }
    }

    fn finish(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.session = None;
        if let Some(parent) = self.parent {
            out.send(parent, Message::Done);
            if self.variant == Variant::Alpha && !self.askers.of(group).is_empty() {
                out.send(parent, Message::Request(group));
            }
        }
    }

    fn start_session(&mut self, out: &mut Outbox<Message>) {
        let group = match self.variant {
            Variant::Alpha | Variant::Beta => self.queue.pop_front(),
            Variant::Gamma | Variant::Optimal => self.next.take(),
        };
        match group {
            None => self.move_root(None, out),
            // Section 4.1: under heavy load there is no Close, and the root leaves at once.
            Some(group) if self.variant == Variant::Optimal && !self.queue.is_empty() => {
                self.move_root(Some(group), out);
            }
            Some(group) => self.open(Session { group, closed: false }, out),
        }
    }
}

impl Protocol for TreeProcess {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.ask(self.me, group, out);
        self.advance(out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.inside = false;
        self.advance(out);
    }

    #[inline(always)]
    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(group) => self.ask(from, group, out),
            Message::Open(group) => self.open(Session { group, closed: false }, out),
            Message::OpenOnce(group) => self.open(Session { group, closed: true }, out),
            Message::Close => self.close(out),
            Message::Done => self.debtors.remove(from),
            Message::Root(handover) => self.receive_root(from, handover, out),
        }
        self.advance(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Root(handover) => handover.numbers(),
            _ => usize::from(!matches!(message, Message::Close | Message::Done)),
        }
    }
}

#[cfg(test)]
mod planted_mistakes;
