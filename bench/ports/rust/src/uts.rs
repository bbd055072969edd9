//! Unbalanced Tree Search (Olivier et al., 2006).

use crate::trees::Strategy;

type State = [u32; 5];

/// SHA-1 of a message that fits one block. Portable integer code, as in TypeScript: with the CPU's SHA
/// instructions a node would be a different amount of work in each language.
#[inline(always)]
fn sha1<const WORDS: usize>(message: [u32; WORDS]) -> State {
    const INITIAL: State = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0];
    let mut w = [0; 16];
    w[..WORDS].copy_from_slice(&message);
    w[WORDS] = 1 << 31;
    w[15] = 32 * WORDS as u32;
    let [mut a, mut b, mut c, mut d, mut e] = INITIAL;
    // Unrolled, so that the schedule's indexes and each round's function are constants.
    seq_macro::seq!(T in 0..80 {{
        let t: usize = T;
        if t >= 16 {
            w[t % 16] = (w[(t + 13) % 16] ^ w[(t + 8) % 16] ^ w[(t + 2) % 16] ^ w[t % 16]).rotate_left(1);
        }
        let (f, k) = match t / 20 {
            0 => (d ^ (b & (c ^ d)), 0x5a82_7999),
            1 => (b ^ c ^ d, 0x6ed9_eba1),
            2 => ((b & c) | (d & (b | c)), 0x8f1b_bcdc),
            _ => (b ^ c ^ d, 0xca62_c1d6),
        };
        let next = [f, e, k, w[t % 16]].into_iter().fold(a.rotate_left(5), u32::wrapping_add);
        (a, b, c, d, e) = (next, a, b.rotate_left(30), c, d);
    }});
    std::array::from_fn(|index| INITIAL[index].wrapping_add([a, b, c, d, e][index]))
}

/// Counts a subtree. `children` maps a node's random number in [0, 1) and its depth to its number of children.
fn count<S: Strategy>(state: State, depth: u32, children: &(impl Fn(f64, u32) -> u32 + Sync)) -> u64 {
    let [a, b, c, d, e] = state;
    let random = f64::from(e & 0x7fff_ffff) / f64::from(1u32 << 31);
    1 + S::sum(0..children(random, depth), &|index| {
        count::<S>(sha1([a, b, c, d, e, index]), depth + 1, children)
    })
}

pub fn t1<S: Strategy>(max_depth: u32) -> u64 {
    let scale = (1.0 - 1.0 / (1.0 + 4.0f64)).ln();
    count::<S>(sha1([0, 0, 0, 0, 19]), 0, &|random, depth| {
        if depth < max_depth { (((1.0 - random).ln() / scale) as u32).min(100) } else { 0 }
    })
}

pub fn t3<S: Strategy>(max_depth: u32) -> u64 {
    count::<S>(sha1([0, 0, 0, 0, 42]), 0, &|random, depth| match depth {
        0 => 2000,
        _ if random < 0.124875 && depth < max_depth => 8,
        _ => 0,
    })
}
