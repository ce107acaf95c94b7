//! What the root does between two sessions: it moves the token, or opens the next.

use super::token::{Purpose, Visit};
use super::{Adaptive, Message, Terms};
use crate::protocol::{Group, Outbox, ProcessId};

impl Adaptive {
    pub(super) fn serve(&mut self, out: &mut Outbox<Message>) {
        let token = self.token.as_mut().expect("only the root has the token");
        let sender = token.purpose.map(|_| self.visit.last);
        let purpose = token.purpose.unwrap_or_else(|| token.choose(self.wants.all(), self.n));
        token.purpose = Some(purpose);
        match purpose {
            Purpose::Gather(group) => self.gather(group, sender, out),
            Purpose::Tour => self.tour(out),
        }
    }

    /// The token never turns back, so it stops within the tree's diameter.
    fn gather(&mut self, group: Group, sender: Option<ProcessId>, out: &mut Outbox<Message>) {
        let want = self.wants.of(group).expect("the token moves only towards demand");
        let radius = want.total.span.div_ceil(2);
        match want.askers.iter().find(|(asker, demand)| demand.far > radius && Some(*asker) != sender) {
            Some((asker, _)) => self.pass_token(*asker, out),
            None => self.start_session(group, out),
        }
    }

    /// Takes the neighbours that ask in cyclic order, which walks round the tree. The root has a
    /// turn of its own before each.
    fn tour(&mut self, out: &mut Outbox<Message>) {
        let wants = self.wants.all().iter();
        let askers = wants.flat_map(|want| want.askers.iter().map(|(asker, _)| (*asker, want.group)));
        let own = askers.clone().find(|(asker, _)| *asker == self.me);
        let neighbours = askers.filter(|(asker, _)| *asker != self.me);
        let next = neighbours.clone().min_by_key(|(asker, _)| (*asker <= self.visit.last, *asker));
        let encore = neighbours.filter(|(asker, _)| self.visit.encores > 0 && self.is_leaf(*asker)).min();
        let turn = own.filter(|_| self.visit.own_turn).or(next).or(own);
        let (asker, mut group) = turn.expect("somebody waits");
        self.visit.own_turn = asker != self.me;
        if self.is_leaf(asker) {
            self.visit.last = asker;
        } else if asker != self.me {
            let Some(leaf) = encore else { return self.pass_token(asker, out) };
            self.visit.encores -= 1;
            group = leaf.1;
        }
        self.start_session(group, out);
    }

    fn is_leaf(&self, neighbour: ProcessId) -> bool {
        self.leaves.binary_search(&neighbour).is_ok()
    }

    fn pass_token(&mut self, to: ProcessId, out: &mut Outbox<Message>) {
        let token = self.token.take().expect("only the root has the token");
        self.parent = Some(to);
        self.visit = Visit::from(self.me);
        out.send(to, Message::Token(token, self.wants.turn_towards(to)));
    }

    fn start_session(&mut self, group: Group, out: &mut Outbox<Message>) {
        let token = self.token.as_mut().expect("only the root has the token");
        let gathering = token.purpose.take() != Some(Purpose::Tour);
        let at_hand = |asker| asker == self.me || self.leaves.binary_search(&asker).is_ok();
        let members = self.wants.take(group, |asker| gathering || at_hand(asker));
        let size: u32 = members.iter().map(|(_, demand)| demand.count).sum();
        let rest: u32 = self.wants.all().iter().map(|want| want.total.count).sum();
        // Members of a group that has a third of the demand often come straight back for it. They
        // get until a Close of its own reaches them.
        let closed = if gathering { rest >= 2 * size } else { rest > 0 };
        let brief = token.gauge.hold() < 1.0 || members.iter().all(|(_, demand)| demand.far <= 1);
        let probe = rest > 0 && token.gauge.probe_is_due();
        self.open(Terms { group, closed, lenient: gathering && brief }, &members, probe, out);
    }
}
