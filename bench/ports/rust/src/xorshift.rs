/// The unit of work in leaves and steps: a chain of dependent operations that no compiler can shorten.
pub fn xorshift(mut state: u32, rounds: u32) -> u32 {
    for _ in 0..rounds {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    state
}
