use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

const BRANCHES: u64 = 10;

pub fn run(runtime: &Runtime, leaves: u64) -> u64 {
    runtime.block_on(async { spawn(0, leaves).await.unwrap() })
}

fn spawn(first: u64, leaves: u64) -> JoinHandle<u64> {
    tokio::spawn(async move {
        if leaves == 1 {
            return first;
        }
        let share = leaves / BRANCHES;
        let children: Vec<_> = (0..BRANCHES).map(|index| spawn(first + index * share, share)).collect();
        let mut sum = 0;
        for child in children {
            sum += child.await.unwrap();
        }
        sum
    })
}
