//! Ctrl-C, and what Slurm, `docker stop` and a closed terminal send.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use crate::Cancel;

/// A signal ends the program at once, until there is work that would rather be cancelled.
#[derive(Default)]
pub struct Signals {
    cancel: OnceLock<Cancel>,
    /// 128 and the signal's number, or 0.
    status: AtomicU8,
}

impl Signals {
    pub fn cancel(&self) -> Cancel {
        self.cancel.get_or_init(Cancel::default).clone()
    }

    pub fn status(&self) -> Option<u8> {
        Some(self.status.load(SeqCst)).filter(|status| *status > 0)
    }

    /// Without handlers a signal still ends the program, and the journal has the finished trials.
    pub fn watch() -> Arc<Self> {
        let signals = Arc::new(Self::default());
        #[cfg(unix)]
        let _ = signals.clone().listen();
        signals
    }

    #[cfg(unix)]
    #[allow(unsafe_code, reason = "no safe wrapper reads a signal's action")]
    fn listen(self: Arc<Self>) -> std::io::Result<()> {
        use std::time::{Duration, Instant};
        // SAFETY: with no new action, the call only fills in the old one, for which zeroes are valid.
        let is_nohup = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        };
        // A limit on file sizes then fails a write, as a full disk does.
        let mut wanted = vec![libc::SIGINT, libc::SIGTERM, libc::SIGXFSZ];
        wanted.extend((!is_nohup).then_some(libc::SIGHUP));
        let (mut signals, mut first) = (signal_hook::iterator::Signals::new(wanted)?, None);
        let listen = move || {
            for signal in signals.forever().filter(|signal| *signal != libc::SIGXFSZ) {
                // `timeout` sends each signal twice, so only a later one means not to wait for the save.
                let is_repeated =
                    first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(100);
                self.status.store(128 + signal as u8, SeqCst);
                let waiting_work = self.cancel.get().filter(|_| !is_repeated);
                waiting_work.unwrap_or_else(|| std::process::exit(128 + signal)).cancel();
            }
        };
        std::thread::Builder::new().spawn(listen).map(drop)
    }
}
