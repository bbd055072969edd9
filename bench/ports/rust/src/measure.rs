use std::hint::black_box;
use std::time::{Duration, Instant};

use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Value, json};

const WARM_UP: Duration = Duration::from_millis(50);
const TIMED: Duration = Duration::from_millis(60);

/// A long workload warms up on a smaller input of the same shape.
#[derive(Clone, Copy)]
pub enum Size {
    WarmUp,
    Full,
}

impl Size {
    pub fn pick<T>(self, warm_up: T, full: T) -> T {
        match self {
            Self::WarmUp => warm_up,
            Self::Full => full,
        }
    }
}

fn cpu_ms(usage: &Usage) -> f64 {
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3
}

/// Linux only. `getrusage` would count the memory of the process that started this one.
fn peak_rss_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// Warms `iteration` up, times it, and returns the measured fields of the cell's line.
pub fn measure(iteration: impl Fn(Size) -> u64) -> nix::Result<Value> {
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        black_box(iteration(Size::WarmUp));
    }

    let (mut samples, mut answers) = (Vec::new(), Vec::new());
    let before = getrusage(UsageWho::RUSAGE_SELF)?;
    let start = Instant::now();
    while samples.is_empty() || start.elapsed() < TIMED {
        let sample = Instant::now();
        answers.push(black_box(iteration(Size::Full)));
        samples.push(sample.elapsed().as_nanos() as f64 / 1e6);
    }
    let after = getrusage(UsageWho::RUSAGE_SELF)?;

    answers.dedup();
    let [answer] = answers[..] else {
        return Ok(json!({ "error": format!("iterations gave {} and {}", answers[0], answers[1]) }));
    };
    let mut line = json!({
        "answer": answer.to_string(),
        "samples": samples,
        "cpuMs": (cpu_ms(&after) - cpu_ms(&before)) / samples.len() as f64,
    });
    if let Some(bytes) = peak_rss_bytes() {
        line["peakRssBytes"] = bytes.into();
    }
    Ok(line)
}
