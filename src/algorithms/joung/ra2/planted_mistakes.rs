//! Mistakes in RA2 that the checks must catch.

use super::{Capturing, Message, NO_ACK, Ra2};
use crate::algorithms::planted::{Event, Mistake, Suspect};
use crate::{Property, Reach};

fn ra2<const K: u32>(mistake: Mistake<Ra2>) -> Suspect {
    Suspect::new(Reach::Everyone, |site| Ra2::new(site.id(), site.n(), Capturing::Generations(K)), mistake)
}

#[test]
fn without_a_mistake_nothing_is_caught() {
    let suspect = ra2::<3>(|process, event, out| event.dispatch(process, out));
    assert_eq!((suspect.searched(), suspect.scheduled()), (None, None));
}

/// Lines C.8 and C.9.
#[test]
fn dropping_the_stale_acknowledgment_test_lets_two_groups_in() {
    let suspect = ra2::<1>(|process, event, out| {
        event.dispatch(process, out);
        process.acks.iter_mut().filter(|ack| **ack != NO_ACK).for_each(|ack| *ack = i32::MAX);
    });
    assert_eq!(suspect.searched(), Some(Property::Safety));
    assert_eq!(suspect.scheduled(), Some(Property::Safety));
}

/// Three processes with a request each do not show it.
#[test]
fn a_successors_own_priority_in_start_deadlocks() {
    let suspect = ra2::<3>(|process, event, out| {
        event.dispatch(process, out);
        for (_, message) in &mut out.sends {
            if let (Message::Start { captain, .. }, Some(own)) = (message, process.own) {
                *captain = own.priority;
            }
        }
    });
    assert_eq!(suspect.searched(), None);
    assert_eq!(suspect.scheduled(), Some(Property::NoDeadlock));
}

/// Line B.6 keeps it, since a capture may call for a second acknowledgment.
#[test]
fn forgetting_an_acknowledged_request_deadlocks() {
    let suspect = ra2::<1>(|process, event, out| {
        event.dispatch(process, out);
        for (to, _) in out.sends.iter().filter(|(_, message)| matches!(message, Message::Ack { .. })) {
            process.kept[*to] = None;
        }
    });
    assert_eq!(suspect.searched(), Some(Property::NoDeadlock));
    assert_eq!(suspect.scheduled(), Some(Property::NoDeadlock));
}

/// Section 4.4 warns of it. No bounded run can show it.
#[test]
fn successors_that_capture_without_limit_starve_another_group() {
    let suspect = ra2::<2>(|process, mut event, out| {
        if let Event::Message(_, Message::Start { generation, .. }) = &mut event {
            *generation = 1;
        }
        event.dispatch(process, out);
    });
    assert_eq!(suspect.searched(), None);
    assert_eq!(suspect.scheduled(), Some(Property::NoStarvation));
}

/// The last generation cannot capture, just as RA2's successors cannot.
#[test]
fn a_claim_that_ra2_3_has_concurrent_occupancy_is_refuted() {
    let suspect = ra2::<3>(|process, event, out| event.dispatch(process, out)).claims_concurrent_occupancy();
    assert_eq!(suspect.scheduled(), Some(Property::ConcurrentOccupancy));
}
