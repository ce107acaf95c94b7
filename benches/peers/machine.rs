//! CPU time, and other programs to keep the cores busy.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The argument that makes this program one of the busy ones.
pub const SPIN: &str = "--spin";

/// Gives what `work` does, and the CPU seconds and wall-clock seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64, f64) {
    let (cpu, wall) = (cpu_seconds(), Instant::now());
    let outcome = work();
    (outcome, cpu_seconds() - cpu, wall.elapsed().as_secs_f64())
}

#[cfg(target_os = "linux")]
fn cpu_seconds() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[cfg(not(target_os = "linux"))]
fn cpu_seconds() -> f64 {
    f64::NAN
}

/// A spinning process for each core, for as long as this lives.
pub struct Load(Vec<Child>);

impl Load {
    pub fn after(delay: Duration) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([SPIN, &delay.as_millis().to_string()]).stdin(Stdio::piped());
        Self(
            (0..std::thread::available_parallelism().unwrap().get())
                .map(|_| command.spawn().unwrap())
                .collect(),
        )
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.wait());
    }
}

/// Spins until standard input is closed, so that it cannot outlive its parent.
pub fn spin(delay_ms: &str) {
    let delay = Duration::from_millis(delay_ms.parse().unwrap());
    std::thread::spawn(move || {
        std::thread::sleep(delay);
        loop {
            std::hint::black_box(());
        }
    });
    let _ = std::io::stdin().read_line(&mut String::new());
}
