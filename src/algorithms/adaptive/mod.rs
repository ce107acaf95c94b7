//! `adaptive`, this project's own algorithm for a tree. docs/own-algorithms.md has the arguments
//! for it, and its figures.
//!
//! As in GME-gamma, the root holds a token and moves only between sessions, which run in waves of
//! Open, Close and Done. But requests also say how many wait and how far off, and probes say how
//! long a hold is beside a hop. From these the root chooses between gathering a whole group from
//! its middle, and touring the tree as Raymond's token does.

mod root;
mod token;
mod wants;

use std::collections::BTreeSet;

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};
use token::{Token, Visit};
use wants::{Demand, News, Wants};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    /// All the demand for a group on the sender's side.
    Report(Group, Demand),
    /// With `probe`, one member on the receiver's side is to send a Probe.
    Open {
        terms: Terms,
        probe: bool,
    },
    Close,
    /// With the reports that were held back, and a probe's verdict.
    Done {
        news: News,
        verdict: Option<bool>,
    },
    /// With all the demand on the sender's side.
    Token(Box<Token>, News),
    Probe,
    Echo,
}

type Out = Outbox<Message>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terms {
    group: Group,
    /// The session ends once its members have left. Until it is closed, anyone may join.
    closed: bool,
    /// Even when it is closed, a process admits latecomers until its first Done comes.
    lenient: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Session {
    terms: Terms,
    /// This process sent a Probe as it entered.
    probing: bool,
    /// Whether the hold of the member that probed outlasted the Echo.
    verdict: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Adaptive {
    me: ProcessId,
    n: usize,
    /// The neighbours that have no other neighbour, in ascending order.
    leaves: Box<[ProcessId]>,
    /// The neighbour that probes go to.
    reflector: Option<ProcessId>,
    /// The neighbour on the way to the token. None at the root, which has it.
    parent: Option<ProcessId>,
    token: Option<Box<Token>>,
    visit: Visit,
    wants: Wants,
    session: Option<Session>,
    inside: bool,
    /// The neighbours that owe this process a Done.
    debtors: BTreeSet<ProcessId>,
    echo_due: bool,
}

pub fn algorithm() -> Algorithm {
    let algorithm = Algorithm::new("adaptive", Reach::TreeNeighbours, Adaptive::new).built_in(11);
    algorithm
        .good_for("processes that may talk only along a tree")
        .source("this project's own")
        .bounds("none proven")
        .claims_concurrent_occupancy()
        .keeps_groups_on_paths()
}

impl Adaptive {
    pub fn new(site: Site) -> Self {
        let (me, tree) = (site.id(), site.tree());
        let neighbours = tree.neighbours(me).iter().copied();
        let mut leaves: Box<[_]> = neighbours.filter(|other| tree.neighbours(*other).len() == 1).collect();
        leaves.sort_unstable();
        Self {
            me,
            n: tree.n(),
            leaves,
            reflector: tree.neighbours(me).first().copied(),
            parent: tree.parent(me),
            token: (me == tree.root()).then(Box::default),
            visit: Visit::from(me),
            wants: Wants::default(),
            session: None,
            inside: false,
            debtors: BTreeSet::new(),
            echo_due: false,
        }
    }

    fn hear(&mut self, asker: ProcessId, group: Group, demand: Demand, out: &mut Out) {
        // It has crossed the token, whose new holder knows its own side.
        if Some(asker) == self.parent {
            return;
        }
        let terms = self.session.map(|session| session.terms);
        if let Some(terms) = terms.filter(|terms| terms.group == group) {
            // It has crossed the Open that serves it.
            if self.debtors.contains(&asker) {
                return;
            }
            if !terms.closed || terms.lenient {
                return self.admit(asker, terms, false, out);
            }
        }
        let want = self.wants.record(group, asker, demand);
        // In a closed session the report can wait for the Done: the root needs that first anyway.
        if let Some(parent) = self.parent
            && !terms.is_some_and(|terms| terms.closed)
            && let Some(total) = want.report()
        {
            out.send(parent, Message::Report(group, total));
        }
    }

    fn hear_news(&mut self, from: ProcessId, news: News, out: &mut Out) {
        for (group, demand) in news {
            self.hear(from, group, demand.across_a_link(), out);
        }
    }

    fn admit(&mut self, asker: ProcessId, terms: Terms, probe: bool, out: &mut Out) {
        if asker != self.me {
            self.debtors.insert(asker);
            return out.send(asker, Message::Open { terms, probe });
        }
        self.inside = true;
        out.enter();
        if probe
            && !self.echo_due
            && let (Some(session), Some(reflector)) = (&mut self.session, self.reflector)
        {
            (self.echo_due, session.probing) = (true, true);
            out.send(reflector, Message::Probe);
        }
    }

    fn open(&mut self, terms: Terms, members: &[(ProcessId, Demand)], probe: bool, out: &mut Out) {
        self.session = Some(Session { terms, probing: false, verdict: None });
        // A Probe can delay the Done behind it, which matters least for the nearest member.
        let nearest = members.iter().min_by_key(|(_, demand)| demand.far).map(|(member, _)| member);
        for (member, _) in members {
            self.admit(*member, terms, probe && nearest == Some(member), out);
        }
    }

    fn close(&mut self, out: &mut Out) {
        if let Some(session) = &mut self.session {
            session.terms.closed = true;
        }
        for debtor in &self.debtors {
            out.send(*debtor, Message::Close);
        }
    }

    fn finish(&mut self, verdict: Option<bool>, out: &mut Out) {
        self.session = None;
        if let Some(parent) = self.parent {
            out.send(parent, Message::Done { news: self.wants.news(), verdict });
        } else if let (Some(token), Some(verdict)) = (&mut self.token, verdict) {
            token.gauge.learn(verdict);
        }
    }

    /// Takes every step that needs no further message.
    fn advance(&mut self, out: &mut Out) {
        loop {
            let token_is_wanted = self.token.is_some() && !self.wants.all().is_empty();
            let all_have_left = !self.inside && self.debtors.is_empty();
            match self.session {
                Some(session) if session.terms.closed && all_have_left => self.finish(session.verdict, out),
                Some(session) if !session.terms.closed && token_is_wanted => self.close(out),
                None if token_is_wanted => self.serve(out),
                _ => return,
            }
        }
    }
}

impl Protocol for Adaptive {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Out) {
        self.hear(self.me, group, Demand::OWN, out);
        self.advance(out);
    }

    fn on_exit(&mut self, out: &mut Out) {
        self.inside = false;
        if let Some(session) = self.session.as_mut().filter(|session| session.probing) {
            (session.probing, session.verdict) = (false, Some(!self.echo_due));
        }
        self.advance(out);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Out) {
        match message {
            Message::Report(group, demand) => self.hear(from, group, demand.across_a_link(), out),
            Message::Open { terms, probe } => {
                let members = self.wants.take(terms.group, |_| true);
                self.open(terms, &members, probe, out);
            }
            Message::Close => self.close(out),
            Message::Done { news, verdict } => {
                self.debtors.remove(&from);
                if let Some(session) = &mut self.session {
                    session.terms.lenient = false;
                    session.verdict = session.verdict.or(verdict);
                }
                self.hear_news(from, news, out);
            }
            Message::Token(token, side) => {
                (self.token, self.parent, self.visit) = (Some(token), None, Visit::from(from));
                self.hear_news(from, side, out);
            }
            Message::Probe => out.send(from, Message::Echo),
            Message::Echo => self.echo_due = false,
        }
        self.advance(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Report(..) => Demand::NUMBERS,
            Message::Open { .. } => 1,
            Message::Close | Message::Probe | Message::Echo => 0,
            Message::Done { news, .. } => Demand::NUMBERS * news.len(),
            Message::Token(token, side) => token.numbers() + Demand::NUMBERS * side.len(),
        }
    }
}
