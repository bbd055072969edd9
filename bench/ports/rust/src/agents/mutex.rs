use std::collections::VecDeque;
use std::sync::Mutex;

use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::Runtime;

/// One mutex around the blackboard and one around a FIFO queue.
pub struct Locked(Mutex<FxHashMap<String, u32>>);

impl Runtime for Locked {
    fn new(entries: impl Iterator<Item = (String, u32)>) -> Self {
        Self(Mutex::new(entries.collect()))
    }

    fn get(&self, key: &str) -> u32 {
        self.0.lock().unwrap()[key]
    }

    fn set(&self, key: &str, value: u32) {
        *self.0.lock().unwrap().get_mut(key).unwrap() = value;
    }

    fn drain<T: Send>(threads: &ThreadPool, tasks: Vec<T>, step: impl Fn(T) -> Option<T> + Sync) {
        let queue = Mutex::new(VecDeque::from(tasks));
        let exchange = |next: Option<T>| {
            let mut queue = queue.lock().unwrap();
            queue.extend(next);
            queue.pop_front()
        };
        threads.broadcast(|_| {
            let mut next = None;
            while let Some(task) = exchange(next) {
                next = step(task);
            }
        });
    }
}
