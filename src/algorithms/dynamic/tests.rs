//! Checks of what `check`'s own systems are too small to reach: deputies, and copies in a search.

use super::copies::Record;
use super::*;
use crate::Property;
use crate::algorithms::planted::{Event, Mistake, Suspect};

/// It has deputies in sessions of four, and sends copies from the first session on.
fn eager(site: Site) -> Dynamic {
    let mut process = Dynamic { most_without_deputies: 3, ..Dynamic::new(site) };
    while let Some(token) = process.token.as_mut().filter(|token| !token.copies.wants_copies()) {
        token.copies.begin_session();
    }
    process
}

fn eager_with(mistake: Mistake<Dynamic>) -> Suspect {
    Suspect::new(Reach::Everyone, eager, mistake).claims_concurrent_occupancy()
}

#[test]
fn deputies_and_copies_pass_the_checks() {
    let sound = eager_with(|process, event, out| event.dispatch(process, out));
    assert_eq!((sound.searched(), sound.scheduled()), (None, None));
}

#[test]
fn a_deputy_that_does_not_wait_for_its_team_lets_two_groups_in() {
    let suspect = eager_with(|process, event, out| {
        if let (Event::Exit, Some(deputy)) = (&event, &mut process.deputy) {
            deputy.team = Session::new(&in_teams(&[process.request], 1));
        }
        event.dispatch(process, out);
    });
    assert_eq!(suspect.scheduled(), Some(Property::Safety));
}

#[test]
fn a_late_copy_of_a_start_must_not_admit_the_next_request() {
    let suspect = eager_with(|process, mut event, out| {
        if let Event::Message(_, Message::Start(_, teams)) = &mut event {
            teams[0][0] = process.request;
        }
        event.dispatch(process, out);
    });
    assert_eq!(suspect.scheduled(), Some(Property::Safety));
}

#[test]
fn copies_go_on_while_they_win_and_are_tried_now_and_then_otherwise() {
    let sessions_with_copies = |one_win_in: usize| {
        let mut record = Record::new();
        let session = |_: &usize| {
            record.begin_session();
            if record.wants_copies() {
                (1..=30).for_each(|done| record.note(done % one_win_in == 0));
            }
            record.wants_copies()
        };
        (0..164).filter(session).count()
    };
    assert_eq!([3, 31].map(sessions_with_copies), [160, 10]);
    assert!(sessions_with_copies(5) < 16);
}
