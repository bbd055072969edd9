//! One pool's queues, with no knowledge of Node.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam_deque::{Injector, Steal, Stealer, Worker};

pub type Id = u32;

pub struct Shape {
    pub workers: usize,
    pub lanes: usize,
    pub lane_capacity: usize,
    pub deque_capacity: usize,
    pub fifo_capacity: usize,
}

/// The owner's end of a worker's two queues. It can move between threads but not be shared.
struct Owner {
    forks: Worker<Id>,
    spawns: Worker<Id>,
}

struct Seat {
    forks: Stealer<Id>,
    spawns: Stealer<Id>,
    /// Holds the owner's end while no thread does. Locked only to attach and to detach.
    vacancy: Mutex<Option<Owner>>,
}

/// What every thread of a pool shares.
pub struct Queues {
    shape: Shape,
    lanes: Box<[Injector<Id>]>,
    seats: Box<[Seat]>,
}

/// The queues as one thread sees them. The host's view has no seat.
pub struct View {
    queues: Arc<Queues>,
    seat: Option<(usize, Owner)>,
}

/// A panic would abort the process, and the data behind these locks is whole at every step.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn settle(mut steal: impl FnMut() -> Steal<Id>) -> Option<Id> {
    let backoff = crossbeam_utils::Backoff::new();
    loop {
        match steal() {
            Steal::Retry => backoff.spin(),
            outcome => return outcome.success(),
        }
    }
}

fn push_within(queue: &Worker<Id>, capacity: usize, id: Id) -> bool {
    let fits = queue.len() < capacity;
    if fits {
        queue.push(id);
    }
    fits
}

impl Queues {
    pub fn new(shape: Shape) -> Self {
        let seat = |_| {
            let (forks, spawns) = (Worker::new_lifo(), Worker::new_fifo());
            Seat {
                forks: forks.stealer(),
                spawns: spawns.stealer(),
                vacancy: Mutex::new(Some(Owner { forks, spawns })),
            }
        };
        Self {
            lanes: (0..shape.lanes).map(|_| Injector::new()).collect(),
            seats: (0..shape.workers).map(seat).collect(),
            shape,
        }
    }
}

impl View {
    pub fn host(queues: Arc<Queues>) -> Self {
        Self { queues, seat: None }
    }

    /// `None` if there is no such worker, or another thread is still that worker.
    pub fn worker(queues: Arc<Queues>, worker: usize) -> Option<Self> {
        let owner = lock(&queues.seats.get(worker)?.vacancy).take()?;
        Some(Self { queues, seat: Some((worker, owner)) })
    }

    pub fn queues(&self) -> &Arc<Queues> {
        &self.queues
    }

    pub fn worker_index(&self) -> Option<usize> {
        self.seat.as_ref().map(|(worker, _)| *worker)
    }

    fn owner(&self) -> Option<&Owner> {
        self.seat.as_ref().map(|(_, owner)| owner)
    }

    fn selected(&self, mask: u32) -> impl Iterator<Item = &Injector<Id>> {
        let lanes = self.queues.lanes.iter().enumerate();
        lanes.filter_map(move |(index, lane)| ((mask >> index) & 1 == 1).then_some(lane))
    }

    /// An `Injector` is unbounded, so pushers that race for a lane's last place can each get one. An exact
    /// bound would put one more contended counter in every operation.
    pub fn push(&self, lane: usize, id: Id) -> bool {
        let lane = self.queues.lanes.get(lane);
        let open = lane.filter(|lane| lane.len() < self.queues.shape.lane_capacity);
        open.map(|lane| lane.push(id)).is_some()
    }

    pub fn take(&self, lanes: u32) -> Option<Id> {
        // `is_empty` spares an empty lane the fence in `steal`.
        self.selected(lanes).filter(|lane| !lane.is_empty()).find_map(|lane| settle(|| lane.steal()))
    }

    pub fn lanes_are_empty(&self, lanes: u32) -> bool {
        self.selected(lanes).all(Injector::is_empty)
    }

    pub fn push_fork(&self, id: Id) -> bool {
        self.owner().is_some_and(|owner| push_within(&owner.forks, self.queues.shape.deque_capacity, id))
    }

    pub fn pop_fork(&self) -> Option<Id> {
        self.owner()?.forks.pop()
    }

    pub fn push_spawn(&self, id: Id) -> bool {
        self.owner().is_some_and(|owner| push_within(&owner.spawns, self.queues.shape.fifo_capacity, id))
    }

    pub fn take_spawn(&self) -> Option<Id> {
        self.owner()?.spawns.pop()
    }

    pub fn steal_fork(&self, victim: usize) -> Option<Id> {
        let forks = &self.queues.seats.get(victim)?.forks;
        // `is_empty` spares an empty deque the epoch pin in `steal`.
        if forks.is_empty() { None } else { settle(|| forks.steal()) }
    }

    pub fn steal_spawns(&self, victim: usize) -> Option<Id> {
        let spawns = &self.queues.seats.get(victim)?.spawns;
        if spawns.is_empty() {
            return None;
        }
        let own = &self.owner()?.spawns;
        let mut limit = self.queues.shape.fifo_capacity.saturating_sub(own.len()) + 1;
        settle(|| {
            let outcome = spawns.steal_batch_with_limit_and_pop(own, limit);
            // A batch is copied before it is claimed, so a long one can lose to a quick owner every time.
            limit = limit.div_ceil(2);
            outcome
        })
    }

    pub fn has_forks(&self, victim: usize) -> bool {
        self.queues.seats.get(victim).is_some_and(|seat| !seat.forks.is_empty())
    }

    pub fn victim_is_empty(&self, victim: usize) -> bool {
        self.queues.seats.get(victim).is_none_or(|seat| seat.forks.is_empty() && seat.spawns.is_empty())
    }
}

/// Leaves the queues, ids and all, to the worker's replacement.
impl Drop for View {
    fn drop(&mut self) {
        if let Some((worker, owner)) = self.seat.take() {
            *lock(&self.queues.seats[worker].vacancy) = Some(owner);
        }
    }
}
