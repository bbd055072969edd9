// Usage: ports CONTENDER CELL..., where a cell is WORKLOAD:THREADS[:NUMBER...].
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"
)

func prepare(contender, workload string, numbers []int) (warmUp, timed iteration, err error) {
	switch {
	case contender == "go" && len(numbers) == 3:
		run := func() uint64 { return runAgents(numbers[0], numbers[1], numbers[2]) }
		return run, run, nil
	case contender == "go" && workload == "skynet":
		return func() uint64 { return runSkynet(100_000) }, func() uint64 { return runSkynet(1_000_000) }, nil
	case (contender == "go" || contender == "go-sequential") && workload == "skewed":
		tree := skewedTree{parallel: contender == "go"}
		return func() uint64 { return tree.run(40_000) }, func() uint64 { return tree.run(2_000_000) }, nil
	}
	return nil, nil, fmt.Errorf("%s has no workload called %s", contender, workload)
}

func runCell(contender, cell string) error {
	fields := strings.Split(cell, ":")
	var numbers []int
	for _, field := range fields[1:] {
		number, err := strconv.Atoi(field)
		if err != nil {
			return err
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 0 {
		return fmt.Errorf("%s is not WORKLOAD:THREADS[:NUMBER...]", cell)
	}
	workload, threads := fields[0], numbers[0]
	warmUp, timed, err := prepare(contender, workload, numbers[1:])
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(threads)
	line := measure(warmUp, timed)
	line["workload"], line["threads"] = workload, threads
	return json.NewEncoder(os.Stdout).Encode(line)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: ports CONTENDER WORKLOAD:THREADS[:NUMBER...]...")
	}
	for _, cell := range os.Args[2:] {
		if err := runCell(os.Args[1], cell); err != nil {
			log.Fatal(err)
		}
	}
}
