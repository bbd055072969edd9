//! Skua's queues on crossbeam-deque, as a Node-API addon.
//!
//! Every queue operation is one short synchronous call with integer arguments. The addon has no threads and
//! never calls JavaScript.

mod handles;
mod operations;
mod queues;

use napi::bindgen_prelude::Object;
use napi::{Env, Error, Result};
use napi_derive::napi;

use queues::{Queues, Shape};

const MAX_LANES: u32 = 8;
const MAX_WORKERS: u32 = 1 << 16;

#[napi(object)]
pub struct QueueShape {
    pub workers: u32,
    pub lanes: u32,
    pub lane_capacity: u32,
    pub deque_capacity: u32,
    pub fifo_capacity: u32,
}

/// The host's operations on a new pool, and the pool's `key`.
#[napi]
pub fn create(env: &Env, shape: QueueShape) -> Result<Object<'_>> {
    if shape.lanes > MAX_LANES || shape.workers > MAX_WORKERS {
        return Err(Error::from_reason(format!(
            "Queues have at most {MAX_LANES} lanes and {MAX_WORKERS} workers."
        )));
    }
    let (key, handle) = handles::create(Queues::new(Shape {
        workers: shape.workers as usize,
        lanes: shape.lanes as usize,
        lane_capacity: shape.lane_capacity as usize,
        deque_capacity: shape.deque_capacity as usize,
        fifo_capacity: shape.fifo_capacity as usize,
    }));
    let mut host = operations::bind(env, handle)?;
    host.set("key", key)?;
    Ok(host)
}

/// One worker's operations on the pool.
#[napi]
pub fn attach(env: &Env, key: u32, worker: u32) -> Result<Object<'_>> {
    let handle = handles::attach(key, worker as usize).ok_or_else(|| {
        Error::from_reason(format!(
            "Cannot attach as worker {worker}: the pool is closed, has no such worker, or has it on another thread."
        ))
    })?;
    operations::bind(env, handle)
}

#[napi]
pub fn dispose(key: u32) {
    handles::dispose(key);
}

/// How many pools are open in this process.
#[napi]
pub fn live_pools() -> u32 {
    handles::live_pools() as u32
}
