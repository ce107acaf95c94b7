//! Where the trials of a run go as they end.

use parking_lot::Mutex;

use super::options::{Progress, RunOptions};
use crate::base::{Error, Result};
use crate::store::{Dataset, Entry, Folder, Header, Journal};

pub struct TrialLog<'a> {
    pub options: &'a RunOptions<'a>,
    pub header: Header,
    total: usize,
    state: Mutex<State>,
}

struct State {
    entries: Vec<Entry>,
    finished: usize,
    folder: Option<Folder>,
    /// Started with the first trial, so that a run with nothing to show replaces nothing.
    journal: Option<Journal>,
    /// The first refusal or failed write, which ends the run.
    error: Option<Error>,
}

/// What a run has, where to save it, and why it ended early if that was no cancelling.
pub type Ending = (Dataset, Option<Folder>, Option<Error>);

impl<'a> TrialLog<'a> {
    pub fn new(options: &'a RunOptions, earlier: Dataset, total: usize, folder: Option<Folder>) -> Self {
        let (header, entries) = earlier.into_entries();
        options.tell(Progress::Trials { finished: 0, total });
        let state = Mutex::new(State { entries, finished: 0, folder, journal: None, error: None });
        Self { options, header, total, state }
    }

    /// Does nothing once the run is to end.
    pub fn attempt(&self, work: impl FnOnce() -> Result<()>) {
        let goes_on = !self.options.cancel.is_cancelled() && self.state.lock().error.is_none();
        match goes_on.then(work) {
            None | Some(Ok(()) | Err(Error::Cancelled)) => {}
            Some(Err(error)) => _ = self.state.lock().error.get_or_insert(error),
        }
    }

    pub fn keep(&self, entry: Entry) -> Result<()> {
        let state = &mut *self.state.lock();
        state.entries.push(entry);
        match (&mut state.journal, &mut state.folder) {
            (Some(journal), _) => journal.append(&state.entries[state.entries.len() - 1]),
            (None, Some(folder)) => {
                Journal::start(folder, &self.header, &state.entries).map(|it| state.journal = Some(it))
            }
            (None, None) => Ok(()),
        }
    }

    pub fn count(&self, trials: isize) {
        let mut state = self.state.lock();
        state.finished = state.finished.saturating_add_signed(trials);
        self.options.tell(Progress::Trials { finished: state.finished, total: self.total });
    }

    pub fn finish(self) -> Ending {
        let State { entries, folder, journal, error, .. } = self.state.into_inner();
        let is_whole =
            self.total == 0 || journal.is_some() || error.is_none() && !self.options.cancel.is_cancelled();
        (Dataset::new(self.header, entries), folder.filter(|_| is_whole), error)
    }
}
