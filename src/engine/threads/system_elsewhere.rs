//! Outside Linux, threads run without pinning or tuning, and outside load goes unmeasured.

use std::sync::LazyLock;
use std::time::Instant;

use super::core::Core;
use crate::base::Nanos;

pub fn allowed_cores() -> Vec<Core> {
    let count = std::thread::available_parallelism().map_or(1, usize::from);
    (0..count).map(|id| Core { id, speed: 1, siblings: Vec::new() }).collect()
}

pub fn pin_to(_: usize) {}

pub fn never_preempt_on_waking() {}

pub fn wake_promptly() {}

pub fn now() -> Nanos {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST.elapsed().as_nanos() as Nanos
}

pub fn cpu_time() -> Option<Nanos> {
    None
}

pub fn idle_time(_: &[usize]) -> Option<Nanos> {
    None
}

pub fn describe_system() -> [String; 2] {
    [std::env::consts::ARCH.into(), std::env::consts::OS.into()]
}
