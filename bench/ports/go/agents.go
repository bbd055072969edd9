package main

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

const (
	settingKey = "setting"
	setting    = 0x2545f491
)

// runAgents gives each agent a goroutine, and returns the sum of the results on the blackboard.
func runAgents(agents, steps, rounds int) uint64 {
	keys := make([]string, agents)
	board := make(map[string]*atomic.Uint32, agents+1)
	board[settingKey] = new(atomic.Uint32)
	board[settingKey].Store(setting)
	for id := range keys {
		keys[id] = "agent:" + strconv.Itoa(id)
		board[keys[id]] = new(atomic.Uint32)
	}

	var running sync.WaitGroup
	running.Add(agents)
	for id, key := range keys {
		go func() {
			defer running.Done()
			state := uint32(id + 1)
			for left := steps; left > 0; left-- {
				state = xorshift(state+board[settingKey].Load(), rounds)
				board[key].Store(state)
				if left > 1 {
					runtime.Gosched() // Queues the next step.
				}
			}
		}()
	}
	running.Wait()

	var sum uint64
	for _, key := range keys {
		sum += uint64(board[key].Load())
	}
	return sum
}
