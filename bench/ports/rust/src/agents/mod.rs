//! The agents workload, with synchronisation and memory management as two independent choices.

mod lock_free;
mod memory;
mod mutex;

pub use lock_free::LockFree;
pub use memory::{Allocating, Pooled};
pub use mutex::Locked;

use memory::Memory;
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use crate::xorshift::xorshift;

const SETTING_KEY: &str = "setting";
const SETTING: u32 = 0x2545_f491;

/// A blackboard and a run queue.
pub trait Runtime: Sync {
    fn new(entries: impl Iterator<Item = (String, u32)>) -> Self;
    fn get(&self, key: &str) -> u32;
    fn set(&self, key: &str, value: u32);
    /// Calls `step` on every task, and on each task that it returns. An agent has one task at a time,
    /// so a thread that finds no work may leave: every agent still alive has a thread of its own.
    fn drain<T: Send>(threads: &ThreadPool, tasks: Vec<T>, step: impl Fn(T) -> Option<T> + Sync);
}

fn result_keys(agents: u32) -> Vec<String> {
    (0..agents).map(|id| format!("agent:{id}")).collect()
}

/// The same steps in a plain loop over a plain map, which gives the cost of a step itself.
pub fn sequential(agents: u32, steps: u32, rounds: u32) -> u64 {
    let keys = result_keys(agents);
    let mut board = FxHashMap::from_iter([(SETTING_KEY, SETTING)]);
    for (key, mut state) in keys.iter().zip(1u32..) {
        for _ in 0..steps {
            state = xorshift(state.wrapping_add(board[SETTING_KEY]), rounds);
            board.insert(key, state);
        }
    }
    keys.iter().map(|key| u64::from(board[key.as_str()])).sum()
}

/// Runs every agent to its end and returns the sum of the results on the blackboard.
pub fn run<R: Runtime, M: Memory>(threads: &ThreadPool, agents: u32, steps: u32, rounds: u32) -> u64 {
    let keys = result_keys(agents);
    let results = keys.iter().map(|key| (key.clone(), 0));
    let board = R::new(results.chain([(SETTING_KEY.to_owned(), SETTING)]));
    let (memory, tasks) = M::new(&keys, steps);
    R::drain(threads, tasks, |task| {
        memory.advance(task, |key, state| {
            let next = xorshift(state.wrapping_add(board.get(SETTING_KEY)), rounds);
            board.set(key, next);
            next
        })
    });
    keys.iter().map(|key| u64::from(board.get(key))).sum()
}
