package main

// xorshift is the unit of work in leaves and steps.
func xorshift(state uint32, rounds int) uint32 {
	for range rounds {
		state ^= state << 13
		state ^= state >> 17
		state ^= state << 5
	}
	return state
}
