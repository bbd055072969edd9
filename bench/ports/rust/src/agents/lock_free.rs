use std::iter;
use std::sync::atomic::{AtomicU32, Ordering};

use crossbeam_deque::{Injector, Steal, Stealer, Worker};
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::Runtime;

/// Atomic cells under a fixed set of keys, and a work-stealing queue per thread.
pub struct LockFree(FxHashMap<String, AtomicU32>);

impl Runtime for LockFree {
    fn new(entries: impl Iterator<Item = (String, u32)>) -> Self {
        Self(entries.map(|(key, value)| (key, value.into())).collect())
    }

    fn get(&self, key: &str) -> u32 {
        self.0[key].load(Ordering::Acquire)
    }

    fn set(&self, key: &str, value: u32) {
        self.0[key].store(value, Ordering::Release);
    }

    fn drain<T: Send>(threads: &ThreadPool, tasks: Vec<T>, step: impl Fn(T) -> Option<T> + Sync) {
        let injector = Injector::new();
        tasks.into_iter().for_each(|task| injector.push(task));
        let owners: Vec<_> =
            iter::repeat_with(Worker::new_fifo).take(threads.current_num_threads()).collect();
        let thieves: Vec<_> = owners.iter().map(Worker::stealer).collect();
        let (injector, thieves, step) = (&injector, &thieves, &step);
        threads.in_place_scope(|scope| {
            for owner in owners {
                scope.spawn(move |_| {
                    while let Some(task) = owner.pop().or_else(|| steal(&owner, injector, thieves)) {
                        if let Some(next) = step(task) {
                            owner.push(next);
                        }
                    }
                });
            }
        });
    }
}

fn steal<T>(owner: &Worker<T>, injector: &Injector<T>, thieves: &[Stealer<T>]) -> Option<T> {
    let from_peers = || thieves.iter().map(|thief| thief.steal_batch_and_pop(owner)).collect();
    iter::repeat_with(|| injector.steal_batch_and_pop(owner).or_else(from_peers))
        .find(|attempt| !attempt.is_retry())
        .and_then(Steal::success)
}
