//! crossbeam-deque's operations with no N-API in between. Each workload returns the sum of the ids received.

use std::iter;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_deque::{Injector, Steal, Worker};
use crossbeam_utils::Backoff;
use rayon::{BroadcastContext, ThreadPool};

const IDS: u32 = 262_144;
const BATCH: u32 = 256;

/// This thread's share of the ids, in batches.
fn batches(thread: usize, threads: usize) -> impl Iterator<Item = Range<u32>> {
    (0..IDS / BATCH).skip(thread).step_by(threads).map(|batch| batch * BATCH + 1..(batch + 1) * BATCH + 1)
}

fn on_every_thread(pool: &ThreadPool, work: impl Fn(BroadcastContext) -> u64 + Sync) -> u64 {
    pool.broadcast(work).into_iter().sum()
}

fn settle(attempt: impl Fn() -> Steal<u32>) -> Option<u32> {
    iter::repeat_with(attempt).find(|outcome| !outcome.is_retry()).and_then(Steal::success)
}

fn drain(take: impl FnMut() -> Option<u32>) -> u64 {
    iter::from_fn(take).map(u64::from).sum()
}

pub fn push_pop(pool: &ThreadPool) -> u64 {
    on_every_thread(pool, |thread| {
        let owner = Worker::new_lifo();
        let round = |ids: Range<u32>| {
            ids.for_each(|id| owner.push(id));
            drain(|| owner.pop())
        };
        batches(thread.index(), thread.num_threads()).map(round).sum()
    })
}

/// Thread 0 pushes and the others steal. Alone, it steals each batch back.
pub fn steal(pool: &ThreadPool) -> u64 {
    let owner = Worker::new_lifo();
    let thief = owner.stealer();
    let (owner, pushed_all) = (Mutex::new(owner), AtomicBool::new(false));
    let steal_all = || drain(|| settle(|| thief.steal()));
    on_every_thread(pool, |thread| {
        let mut sum = 0;
        if thread.index() == 0 {
            let owner = owner.lock().unwrap();
            for ids in batches(0, 1) {
                ids.for_each(|id| owner.push(id));
                if thread.num_threads() == 1 {
                    sum += steal_all();
                }
            }
            pushed_all.store(true, Ordering::Release);
            return sum;
        }
        let backoff = Backoff::new();
        while !pushed_all.load(Ordering::Acquire) {
            sum += steal_all();
            backoff.spin();
        }
        sum + steal_all()
    })
}

pub fn inject(pool: &ThreadPool) -> u64 {
    let injector = Injector::new();
    on_every_thread(pool, |thread| {
        let exchange = |id| {
            injector.push(id);
            u64::from(settle(|| injector.steal()).expect("every take follows a push"))
        };
        batches(thread.index(), thread.num_threads()).flatten().map(exchange).sum()
    })
}
