//! Fork/join workloads, each written once for sequential code and for Rayon.

use std::hint::black_box;
use std::ops::Range;

use crate::xorshift::xorshift;

pub trait Strategy {
    fn fib(n: u32) -> u64;
    /// The sum of `child(i)` over a range.
    fn sum(children: Range<u32>, child: &(impl Fn(u32) -> u64 + Sync)) -> u64;
}

pub struct Sequential;

impl Strategy for Sequential {
    // `black_box` keeps both calls real: LLVM would otherwise turn one into a loop and merge repeated ones.
    #[inline(never)]
    fn fib(n: u32) -> u64 {
        if n < 2 { n.into() } else { black_box(Self::fib(n - 1) + Self::fib(n - 2)) }
    }

    fn sum(children: Range<u32>, child: &(impl Fn(u32) -> u64 + Sync)) -> u64 {
        children.map(child).sum()
    }
}

pub struct Rayon;

impl Strategy for Rayon {
    fn fib(n: u32) -> u64 {
        if n < 2 {
            return n.into();
        }
        let (left, right) = rayon::join(|| Self::fib(n - 1), || Self::fib(n - 2));
        left + right
    }

    /// Halving with `join` makes every child stealable and, unlike `scope`, allocates nothing.
    fn sum(children: Range<u32>, child: &(impl Fn(u32) -> u64 + Sync)) -> u64 {
        let Range { start, end } = children;
        match end - start {
            0 => 0,
            1 => child(start),
            count => {
                let middle = start + count / 2;
                let (left, right) =
                    rayon::join(|| Self::sum(start..middle, child), || Self::sum(middle..end, child));
                left + right
            }
        }
    }
}

pub fn queens<S: Strategy>(size: u32) -> u64 {
    place::<S>((1 << size) - 1, 0, 0, 0)
}

fn place<S: Strategy>(all: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let mut free = all & !(columns | left | right);
    let (mut squares, mut count) = ([0u16; 16], 0);
    while free != 0 {
        squares[count] = (free & free.wrapping_neg()) as u16;
        free &= free - 1;
        count += 1;
    }
    S::sum(0..count as u32, &|index| {
        let square = u32::from(squares[index as usize]);
        place::<S>(all, columns | square, (left | square) << 1, (right | square) >> 1)
    })
}

const ROOTS: u32 = 100;
const MAX_CHILDREN: u32 = 200;
const LEAF_ROUNDS: u32 = 32;

pub fn skewed<S: Strategy>(leaves: u32) -> u64 {
    split::<S>(0, leaves, Some(ROOTS)) % (1 << 32)
}

fn mix(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    let x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

fn visit<S: Strategy>(lo: u32, hi: u32) -> u64 {
    let leaf = |index| xorshift(index + 1, LEAF_ROUNDS).into();
    if hi - lo <= MAX_CHILDREN { S::sum(lo..hi, &leaf) } else { split::<S>(lo, hi, None) }
}

fn split<S: Strategy>(lo: u32, hi: u32, count: Option<u32>) -> u64 {
    let seed = mix(lo.wrapping_add(mix(hi + 42)));
    let count = count.unwrap_or(50 + seed % 151);
    let mut weight_before = [0; MAX_CHILDREN as usize + 1];
    for index in 1..=count {
        let weight = (1 << 20) / (1 + mix(seed.wrapping_add(index)) % 1024);
        weight_before[index as usize] = weight_before[index as usize - 1] + u64::from(weight);
    }
    let (spare, total) = (u64::from(hi - lo - count), weight_before[count as usize]);
    let start = |index: u32| lo + index + (spare * weight_before[index as usize] / total) as u32;
    S::sum(0..count, &|index| visit::<S>(start(index), start(index + 1)))
}
