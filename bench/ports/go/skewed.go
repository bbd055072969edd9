package main

import "sync"

const (
	roots       = 100
	maxChildren = 200
	leafRounds  = 32
)

// skewedTree sums the tree's leaves, in parallel with a goroutine per subtree. A leaf is too small for one.
type skewedTree struct{ parallel bool }

func mix(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
}

func seed(lo, hi uint32) uint32 { return mix(lo + mix(hi+42)) }

func (tree skewedTree) run(leaves uint32) uint64 { return uint64(tree.split(0, leaves, roots)) }

func (tree skewedTree) split(lo, hi, count uint32) uint32 {
	var weightBefore [maxChildren + 1]uint64
	first := seed(lo, hi) + 1
	for index := range count {
		weightBefore[index+1] = weightBefore[index] + uint64(1<<20/(1+mix(first+index)%1024))
	}
	spare, total := uint64(hi-lo-count), weightBefore[count]
	start := func(index uint32) uint32 { return lo + index + uint32(spare*weightBefore[index]/total) }

	var sums [maxChildren]uint32
	var children sync.WaitGroup
	for index := range count {
		lo, hi := start(index), start(index+1)
		if !tree.parallel {
			sums[index] = tree.visit(lo, hi)
			continue
		}
		children.Add(1)
		go func() {
			defer children.Done()
			sums[index] = tree.visit(lo, hi)
		}()
	}
	children.Wait()

	var sum uint32
	for _, part := range sums {
		sum += part
	}
	return sum
}

func (tree skewedTree) visit(lo, hi uint32) uint32 {
	if hi-lo > maxChildren {
		return tree.split(lo, hi, 50+seed(lo, hi)%151)
	}
	var sum uint32
	for leaf := lo; leaf < hi; leaf++ {
		sum += xorshift(leaf+1, leafRounds)
	}
	return sum
}
