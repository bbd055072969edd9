use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Where an agent lives between its steps. Agent `i` starts in state `i + 1`.
pub trait Memory: Sync + Sized {
    type Task: Send;
    fn new(keys: &[String], steps: u32) -> (Self, Vec<Self::Task>);
    /// Passes the agent's key and state to `step`, and returns its next task unless that was the last.
    fn advance(&self, task: Self::Task, step: impl FnOnce(&str, u32) -> u32) -> Option<Self::Task>;
}

/// Every step is a new heap object that owns its key.
pub struct Allocating;

pub struct Step {
    key: String,
    state: u32,
    left: u32,
}

impl Memory for Allocating {
    type Task = Box<Step>;

    fn new(keys: &[String], left: u32) -> (Self, Vec<Box<Step>>) {
        let first = |(key, state): (&String, u32)| Box::new(Step { key: key.clone(), state, left });
        (Self, keys.iter().zip(1..).map(first).collect())
    }

    fn advance(&self, task: Box<Step>, step: impl FnOnce(&str, u32) -> u32) -> Option<Box<Step>> {
        let state = step(&task.key, task.state);
        (task.left > 1).then(|| Box::new(Step { key: task.key.clone(), state, left: task.left - 1 }))
    }
}

/// Agents sit in one array and a task is an index, so a step allocates nothing.
pub struct Pooled(Vec<Record>);

/// Only the thread that holds the agent's task touches its record; the queue orders the accesses.
struct Record {
    key: String,
    state: AtomicU32,
    left: AtomicU32,
}

impl Memory for Pooled {
    type Task = usize;

    fn new(keys: &[String], steps: u32) -> (Self, Vec<usize>) {
        let record = |(key, state): (&String, u32)| Record {
            key: key.clone(),
            state: state.into(),
            left: steps.into(),
        };
        (Self(keys.iter().zip(1..).map(record).collect()), (0..keys.len()).collect())
    }

    fn advance(&self, index: usize, step: impl FnOnce(&str, u32) -> u32) -> Option<usize> {
        let agent = &self.0[index];
        agent.state.store(step(&agent.key, agent.state.load(Relaxed)), Relaxed);
        let left = agent.left.load(Relaxed) - 1;
        agent.left.store(left, Relaxed);
        (left > 0).then_some(index)
    }
}
