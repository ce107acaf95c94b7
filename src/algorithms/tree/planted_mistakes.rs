//! Mistakes in the tree algorithms that the checks must catch.

use super::{Message, TreeProcess, Variant};
use crate::algorithms::planted::{Event, Mistake, Suspect};
use crate::{Property, Reach};

fn gamma(mistake: Mistake<TreeProcess>) -> Suspect {
    Suspect::new(Reach::TreeNeighbours, |site| TreeProcess::new(site, Variant::Gamma), mistake)
}

fn optimal(mistake: Mistake<TreeProcess>) -> Suspect {
    Suspect::new(Reach::TreeNeighbours, |site| TreeProcess::new(site, Variant::Optimal), mistake)
}

#[test]
fn a_request_from_the_parent_that_is_not_ignored_ends_in_a_panic_or_a_livelock() {
    let mistake: Mistake<TreeProcess> = |process, event, out| match event {
        Event::Message(from, Message::Request(group)) if Some(from) == process.parent => {
            if process.askers.record(group, from) {
                out.send(from, Message::Request(group));
            }
        }
        _ => event.dispatch(process, out),
    };
    let (gamma, optimal) = (gamma(mistake), optimal(mistake));
    assert_eq!([gamma.searched(), optimal.searched()], [Some(Property::Safety); 2]);
    assert_eq!(
        [gamma.scheduled(), optimal.scheduled()],
        [Some(Property::NoStarvation), Some(Property::Safety)]
    );
}

#[test]
fn a_done_from_a_process_that_is_still_inside_lets_two_groups_in() {
    let suspect = gamma(|process, event, out| {
        process.inside &= !matches!(event, Event::Message(_, Message::Close));
        event.dispatch(process, out);
    });
    assert_eq!(suspect.searched(), Some(Property::Safety));
    assert_eq!(suspect.scheduled(), Some(Property::Safety));
}

/// The next root must wait for the Done of the side that the Root came from.
#[test]
fn a_root_message_that_creates_no_debt_lets_two_groups_in() {
    let suspect = optimal(|process, event, out| {
        let sender = match event {
            Event::Message(from, Message::Root(_)) => Some(from),
            _ => None,
        };
        event.dispatch(process, out);
        if let Some(sender) = sender {
            Event::Message(sender, Message::Done).dispatch(process, out);
        }
    });
    assert_eq!(suspect.searched(), Some(Property::Safety));
    assert_eq!(suspect.scheduled(), Some(Property::Safety));
}
