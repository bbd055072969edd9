package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	warmUpTime = 50 * time.Millisecond
	timedTime  = 60 * time.Millisecond
)

// An iteration runs a workload once and returns its answer.
type iteration func() uint64

func cpuMs() float64 {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		panic(err)
	}
	return float64(used.Utime.Nano()+used.Stime.Nano()) / 1e6
}

// peakRssBytes works on Linux only. Getrusage would count the memory of the process that started this one.
func peakRssBytes() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024, err
}

// measure returns the measured fields of a cell's line.
func measure(warmUp, timed iteration) map[string]any {
	for start := time.Now(); time.Since(start) < warmUpTime; {
		warmUp()
	}

	var samples []float64
	var answers []uint64
	cpuBefore := cpuMs()
	for start := time.Now(); len(samples) == 0 || time.Since(start) < timedTime; {
		sample := time.Now()
		answers = append(answers, timed())
		samples = append(samples, float64(time.Since(sample))/1e6)
	}
	cpuAfter := cpuMs()

	if answers = slices.Compact(answers); len(answers) > 1 {
		return map[string]any{"error": fmt.Sprintf("iterations gave %d and %d", answers[0], answers[1])}
	}
	line := map[string]any{
		"answer":  strconv.FormatUint(answers[0], 10),
		"samples": samples,
		"cpuMs":   (cpuAfter - cpuBefore) / float64(len(samples)),
	}
	if bytes, err := peakRssBytes(); err == nil {
		line["peakRssBytes"] = bytes
	}
	return line
}
