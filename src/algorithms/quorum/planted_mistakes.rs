//! Two forms of Maekawa's algorithm that are often taught, and that deadlock.

use super::arbiter::Arbiter;
use super::maekawa::Maekawa;
use super::message::{Message, ToArbiter, ToAsker};
use crate::algorithms::planted::{Event, Mistake, Suspect};
use crate::{Property, Reach};

fn maekawa(mistake: Mistake<Maekawa<Arbiter>>) -> Suspect {
    Suspect::new(Reach::Everyone, Maekawa::plain, mistake)
}

#[test]
fn locks_that_are_never_given_back_deadlock() {
    let suspect = maekawa(|process, event, out| {
        event.dispatch(process, out);
        out.sends.retain(|(_, message)| !matches!(message, Message::ToAsker { news: ToAsker::Inquire, .. }));
    });
    assert_eq!(suspect.searched(), Some(Property::NoDeadlock));
    assert_eq!(suspect.scheduled(), Some(Property::NoDeadlock));
}

/// Only a request that has just come hears Failed, and not one that it displaces as the oldest.
/// That takes three requests at one arbiter, and with three processes an arbiter gets two.
#[test]
fn without_sanders_fix_it_deadlocks() {
    let suspect = maekawa(|process, event, out| {
        let newcomer = match event {
            Event::Message(from, Message::ToArbiter(_, ToArbiter::Request(_))) => Some(from),
            _ => None,
        };
        event.dispatch(process, out);
        out.sends.retain(|(to, message)| {
            Some(*to) == newcomer || !matches!(message, Message::ToAsker { news: ToAsker::Failed, .. })
        });
    });
    assert_eq!(suspect.searched(), None);
    assert_eq!(suspect.scheduled(), Some(Property::NoDeadlock));
}
