//! What Linux offers for truer timing. All of it is best effort, and needs no privileges.

use std::num::NonZeroU64;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity, set_current_timer_slack};
use rustix::time::{ClockId, clock_gettime};

use super::core::Core;
use crate::base::{MICROSECOND, Nanos, SECOND};

/// The shortest slice that Linux grants, from 6.12 on. Earlier ones ignore it.
const SHORT_SLICE: Nanos = 100 * MICROSECOND;

/// The cores in the affinity mask that this program was given.
pub fn allowed_cores() -> Vec<Core> {
    let mask = sched_getaffinity(None).ok();
    let is_allowed = |core: &usize| mask.map_or(*core == 0, |mask| mask.is_set(*core));
    (0..CpuSet::MAX_CPU).filter(is_allowed).map(describe_core).collect()
}

fn describe_core(id: usize) -> Core {
    let read = |name| std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu{id}/{name}")).ok();
    let number = |name| read(name)?.trim().parse::<u64>().ok();
    // A list such as `0-1` or `0,64`.
    let siblings = read("topology/thread_siblings_list").unwrap_or_default();
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
    };
    Core {
        id,
        // Some processors give all cores one capacity, and only the clock rate tells them apart.
        speed: number("cpu_capacity").unwrap_or(1) * number("cpufreq/cpuinfo_max_freq").unwrap_or(1),
        siblings: siblings.trim().split(',').filter_map(range).flatten().filter(|it| *it != id).collect(),
    }
}

pub fn pin_to(core: usize) {
    let mut mask = CpuSet::new();
    mask.set(core);
    let _ = sched_setaffinity(None, &mask);
}

/// Lets the thread that wakes this one go to sleep first, which saves two context switches.
pub fn never_preempt_on_waking() {
    set_scheduling(libc::SCHED_BATCH, 0);
}

/// Timers fire on time, and a short slice lets this thread preempt a busy one.
pub fn wake_promptly() {
    let _ = set_current_timer_slack(NonZeroU64::new(1));
    set_scheduling(libc::SCHED_OTHER, SHORT_SLICE);
}

/// A policy that the user has chosen, as with `chrt`, stays.
#[allow(unsafe_code, reason = "no safe wrapper has sched_setattr")]
fn set_scheduling(policy: libc::c_int, slice: Nanos) {
    // SAFETY: the call takes no pointer, and only reads this thread's policy.
    if unsafe { libc::sched_getscheduler(0) } != libc::SCHED_OTHER {
        return;
    }
    let attributes = libc::sched_attr {
        size: size_of::<libc::sched_attr>() as u32,
        sched_policy: policy as u32,
        sched_flags: 0,
        sched_nice: rustix::process::getpriority_process(None).unwrap_or(0),
        sched_priority: 0,
        sched_runtime: slice,
        sched_deadline: 0,
        sched_period: 0,
    };
    // SAFETY: the kernel only reads `attributes`, which lives through the call and states its size.
    unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
}

/// The monotonic clock. Every message reads it, and `Instant` takes half as long again.
#[inline]
pub fn now() -> Nanos {
    read(ClockId::Monotonic)
}

/// The CPU time that the calling thread has used.
pub fn cpu_time() -> Option<Nanos> {
    Some(read(ClockId::ThreadCPUTime))
}

#[inline]
fn read(clock: ClockId) -> Nanos {
    let time = clock_gettime(clock);
    time.tv_sec as Nanos * SECOND + time.tv_nsec as Nanos
}

/// How long these cores have been idle since boot, in steps of a scheduler tick.
pub fn idle_time(cores: &[usize]) -> Option<Nanos> {
    let stat = std::fs::read_to_string("/proc/stat").ok()?;
    let ticks_of = |core: &usize| {
        let fields = stat.lines().find_map(|line| line.strip_prefix(&format!("cpu{core} ")))?;
        // After user, nice and system come idle and iowait.
        fields.split(' ').skip(3).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()
    };
    let ticks = cores.iter().map(ticks_of).sum::<Option<u64>>()?;
    Some(ticks * (SECOND / rustix::param::clock_ticks_per_second()))
}

/// The processor's model and the kernel's release.
pub fn describe_system() -> [String; 2] {
    let cpuinfo = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        cpuinfo.lines().find(|line| line.starts_with("model name")).and_then(|line| line.split_once(": "));
    let system = format!("Linux {}", rustix::system::uname().release().to_string_lossy());
    [model.map_or(std::env::consts::ARCH, |(_, model)| model).to_owned(), system]
}
