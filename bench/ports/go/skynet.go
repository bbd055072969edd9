package main

const branches = 10

func runSkynet(leaves uint64) uint64 {
	result := make(chan uint64)
	go skynet(result, 0, leaves)
	return <-result
}

func skynet(parent chan<- uint64, first, leaves uint64) {
	if leaves == 1 {
		parent <- first
		return
	}
	// Buffered, so that a child ends without waiting for its parent.
	results := make(chan uint64, branches)
	share := leaves / branches
	for index := range uint64(branches) {
		go skynet(results, first+index*share, share)
	}
	var sum uint64
	for range branches {
		sum += <-results
	}
	parent <- sum
}
