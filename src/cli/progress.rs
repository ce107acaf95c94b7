//! Progress on standard error: a bar in a terminal, and into a pipe a line now and then.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::{Condvar, Mutex};

use super::terminal::say;
use crate::base::printable;
use crate::run::Progress;

const DRAW_EVERY: Duration = Duration::from_millis(200);
/// Drawing takes some microseconds from a timed trial, so it is rare then.
const DRAW_WHILE_TIMING: Duration = Duration::from_secs(10);
/// Lines come ever more rarely, from the first to the second, so that a long job's log stays short.
const LOG_EVERY: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(60)];

/// Its thread keeps the clock moving through long work.
pub struct Bar {
    shared: Arc<(Mutex<State>, Condvar)>,
    ticker: Option<JoinHandle<()>>,
}

struct State {
    bar: ProgressBar,
    things: &'static str,
    counts: (usize, usize),
    /// When the count first moved, and to what. Pilots come before that, and tell nothing of the pace.
    first: Option<(Instant, usize)>,
    activity: String,
    next_line: Duration,
    is_timing: bool,
    is_over: bool,
}

impl Bar {
    pub fn of(things: &'static str) -> Self {
        let bar = ProgressBar::new(1).with_finish(ProgressFinish::AndClear);
        bar.set_style(ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid"));
        let (counts, first, activity, is_timing, is_over) = Default::default();
        let state =
            State { bar, things, counts, first, activity, next_line: LOG_EVERY[0], is_timing, is_over };
        let shared = Arc::new((Mutex::new(state), Condvar::new()));
        let for_ticker = shared.clone();
        let tick = move || {
            let (mut state, changed) = (for_ticker.0.lock(), &for_ticker.1);
            while !state.is_over {
                changed.wait_for(&mut state, DRAW_EVERY);
                changed.wait_while_for(&mut state, |state| state.is_timing, DRAW_WHILE_TIMING);
                state.draw();
            }
        };
        // Without the thread, it still moves with each trial.
        Self { shared, ticker: thread::Builder::new().spawn(tick).ok() }
    }

    /// For work that has nothing to count, such as reading a long log.
    pub fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
        let bar = Self::of("");
        bar.show(Progress::Activity(activity));
        work()
    }

    pub fn show(&self, progress: Progress) {
        let mut state = self.shared.0.lock();
        // Between timed trials the ticker sleeps on, and the run's own calls draw.
        let ends_timing = state.is_timing && matches!(progress, Progress::Activity(_));
        if ends_timing {
            self.shared.1.notify_one();
        }
        state.is_timing = progress == Progress::Timing || state.is_timing && !ends_timing;
        match progress {
            Progress::Note(note) => state.bar.suspend(|| say(note)),
            Progress::Activity(activity) => activity.clone_into(&mut state.activity),
            Progress::Timing => state.activity.clear(),
            Progress::Trials { finished, total } => {
                state.counts = (finished, total);
                state.first = state.first.or((finished > 0).then(|| (Instant::now(), finished)));
                state.draw();
            }
        }
    }
}

impl State {
    fn draw(&mut self) {
        let ((finished, total), elapsed) = (self.counts, self.bar.elapsed());
        if self.is_over || self.bar.is_hidden() && elapsed < self.next_line {
            return;
        }
        let pace = self.first.filter(|(_, then)| finished > *then && finished < total);
        let left =
            pace.map(|(at, then)| at.elapsed().mul_f64((total - finished) as f64 / (finished - then) as f64));
        let left = left.map(|left| format!(", about {} left", HumanDuration(left))).unwrap_or_default();
        let count = if self.things.is_empty() {
            String::new()
        } else {
            format!("{finished}/{total} {} in ", self.things)
        };
        let mut line = format!("{count}{} s{left}", elapsed.as_secs());
        if !self.activity.is_empty() {
            line += &format!("; {}", printable(&self.activity));
        }
        if self.bar.is_hidden() {
            self.next_line = elapsed + elapsed.clamp(LOG_EVERY[0], LOG_EVERY[1]);
            return say(&line);
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(finished as u64);
        self.bar.set_message(line);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        let mut state = self.shared.0.lock();
        (state.is_over, state.is_timing) = (true, false);
        self.shared.1.notify_one();
        drop(state);
        self.ticker.take().map(JoinHandle::join);
    }
}
