//! How JavaScript names queues: a pool by a key that is valid on any thread, and a view by a handle that is
//! valid on the thread that opened it. Both are integers that are looked up and never reused, so no argument
//! can reach freed memory or another thread's end of a queue.
//!
//! Only views keep queues alive, and a thread's views are dropped when it ends, however it ends. Node joins a
//! worker's thread before it reports the exit, so a replacement always finds the seat vacant.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use crate::queues::{Queues, View, lock};

static NEXT_KEY: AtomicU32 = AtomicU32::new(1);
static POOLS: Mutex<BTreeMap<u32, Weak<Queues>>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// Indexed by handle. Boxed, so that a closed handle costs one word.
    static VIEWS: RefCell<Vec<Option<Box<View>>>> = const { RefCell::new(Vec::new()) };
}

/// Runs `operation` on a view. A handle that names none gives `None`.
#[inline]
pub fn with_view<R>(handle: usize, operation: impl FnOnce(&View) -> R) -> Option<R> {
    VIEWS.try_with(|views| views.borrow().get(handle)?.as_deref().map(operation)).ok()?
}

fn open(view: View) -> usize {
    VIEWS.with_borrow_mut(|views| {
        views.push(Some(Box::new(view)));
        views.len() - 1
    })
}

/// Returns the pool's key and the host's handle.
pub fn create(queues: Queues) -> (u32, usize) {
    let queues = Arc::new(queues);
    let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
    let mut pools = lock(&POOLS);
    // Forgets the pools whose host thread died without closing them.
    pools.retain(|_, pool| pool.strong_count() > 0);
    pools.insert(key, Arc::downgrade(&queues));
    (key, open(View::host(queues)))
}

pub fn attach(key: u32, worker: usize) -> Option<usize> {
    let queues = lock(&POOLS).get(&key)?.upgrade()?;
    // A thread that attaches again is its own replacement.
    close(|view| Arc::ptr_eq(view.queues(), &queues) && view.worker_index() == Some(worker));
    View::worker(queues, worker).map(open)
}

/// Closes this thread's views of the pool. Its memory goes with the last view on any thread.
pub fn dispose(key: u32) {
    if let Some(queues) = lock(&POOLS).remove(&key) {
        close(|view| std::ptr::eq(Arc::as_ptr(view.queues()), queues.as_ptr()));
    }
}

fn close(matches: impl Fn(&View) -> bool) {
    VIEWS.with_borrow_mut(|views| {
        for view in views {
            view.take_if(|view| matches(view));
        }
    });
}

pub fn live_pools() -> usize {
    lock(&POOLS).values().filter(|pool| pool.strong_count() > 0).count()
}
