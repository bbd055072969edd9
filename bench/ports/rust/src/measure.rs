use std::hint::black_box;
use std::time::{Duration, Instant};

use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Value, json};

const WARM_UP: Duration = Duration::from_millis(50);
const TIMED: Duration = Duration::from_millis(60);
const MAX_RSS_UNIT_BYTES: i64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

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
    Ok(json!({
        "answer": answer.to_string(),
        "samples": samples,
        "cpuMs": (cpu_ms(&after) - cpu_ms(&before)) / samples.len() as f64,
        "peakRssBytes": after.max_rss() * MAX_RSS_UNIT_BYTES,
    }))
}
