MASK = 0xFFFF_FFFF


def xorshift(state: int, rounds: int) -> int:
    """The unit of work in leaves and steps."""
    for _ in range(rounds):
        state ^= (state << 13) & 0xFFFF_FFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFF_FFFF
    return state
