//! Usage: `skua-ports CONTENDER CELL...`, where a cell is `WORKLOAD:THREADS[:NUMBER...]`.

mod agents;
mod measure;
mod queues;
mod skynet;
mod trees;
mod uts;
mod xorshift;

use std::error::Error;
use std::hint::black_box;

use agents::{Allocating, LockFree, Locked, Pooled};
use measure::{Size, measure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use trees::{Rayon, Sequential, Strategy};

/// One iteration of a workload, which returns its answer.
type Iteration = Box<dyn Fn(Size) -> u64>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// T3 is 1,572 levels deep, and a waiting `join` runs stolen subtrees on top of its own.
const STACK_BYTES: usize = 256 << 20;

fn thread_pool(threads: usize) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?)
}

fn fork_join<S: Strategy>(workload: &str) -> Result<fn(Size) -> u64> {
    Ok(match workload {
        "fib" => |size| S::fib(black_box(size.pick(25, 35))),
        "nqueens" => |size| trees::queens::<S>(black_box(size.pick(10, 12))),
        "skewed" => |size| trees::skewed::<S>(black_box(size.pick(40_000, 2_000_000))),
        "skewed-small" => |_| trees::skewed::<S>(black_box(40_000)),
        "uts-t1" => |size| uts::t1::<S>(size.pick(7, 10)),
        "uts-t3" => |size| uts::t3::<S>(size.pick(100, u32::MAX)),
        _ => return Err(format!("no fork/join workload is called {workload}").into()),
    })
}

fn prepare(contender: &str, workload: &str, threads: usize, numbers: &[u32]) -> Result<Iteration> {
    Ok(match (contender, numbers) {
        ("rust-sequential", []) => Box::new(fork_join::<Sequential>(workload)?),
        ("rayon", []) => {
            let (pool, run) = (thread_pool(threads)?, fork_join::<Rayon>(workload)?);
            Box::new(move |size| pool.install(|| run(size)))
        }
        ("tokio", []) if workload == "skynet" => {
            let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).build()?;
            Box::new(move |size| skynet::run(&runtime, size.pick(100_000, 1_000_000)))
        }
        ("rust-crossbeam", []) => {
            let run = match workload {
                "queue-push-pop" => queues::push_pop,
                "queue-steal" => queues::steal,
                "queue-inject" => queues::inject,
                _ => return Err(format!("no queue workload is called {workload}").into()),
            };
            let pool = thread_pool(threads)?;
            Box::new(move |_| run(&pool))
        }
        ("rust-sequential", &[count, steps, rounds]) => {
            Box::new(move |_| agents::sequential(count, steps, rounds))
        }
        (_, &[count, steps, rounds]) => {
            let run = match contender {
                "rust-mutex-allocating" | "rust-one-thread" => agents::run::<Locked, Allocating>,
                "rust-mutex-pooled" => agents::run::<Locked, Pooled>,
                "rust-lock-free-allocating" => agents::run::<LockFree, Allocating>,
                "rust-lock-free-pooled" => agents::run::<LockFree, Pooled>,
                _ => return Err(format!("{contender} has no agents workload").into()),
            };
            let pool = thread_pool(threads)?;
            Box::new(move |_| run(&pool, count, steps, rounds))
        }
        _ => return Err(format!("{contender} has no workload called {workload}").into()),
    })
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let contender = args.next().ok_or("usage: skua-ports CONTENDER WORKLOAD:THREADS[:NUMBER...]...")?;
    for cell in args {
        let [workload, threads, numbers @ ..] = &cell.split(':').collect::<Vec<_>>()[..] else {
            return Err(format!("{cell} is not WORKLOAD:THREADS[:NUMBER...]").into());
        };
        let threads = threads.parse()?;
        let numbers = numbers.iter().map(|number| Ok(number.parse()?)).collect::<Result<Vec<u32>>>()?;
        let mut line = measure(prepare(&contender, workload, threads, &numbers)?)?;
        line["workload"] = (*workload).into();
        line["threads"] = threads.into();
        println!("{line}");
    }
    Ok(())
}
