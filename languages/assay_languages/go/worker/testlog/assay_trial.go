// A trial runs some tests against one mutant, and ends the process as soon as its fate is known.

package testlog

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

var (
	// InTrial is whether the host asked for a trial, and not for a report on each test.
	InTrial bool
	// Mutant is the one that is switched on. None has the number 0.
	Mutant int

	steps    atomic.Int64
	maxSteps int64

	trialLock sync.Mutex
	latest    string
	// Each test that was asked for, and whether it has started.
	wanted = map[string]bool{}
	// The names above those, which have to run for them to be reached.
	parents = map[string]bool{}
	// Parents that fail without any mutant.
	excused = map[string]bool{}
)

func setUpTrial(key, value string) {
	InTrial = true
	switch key {
	case "mutant":
		Mutant, _ = strconv.Atoi(value)
	case "steps":
		maxSteps, _ = strconv.ParseInt(value, 10, 64)
	case "excused":
		excused[value] = true
	case "wanted":
		wanted[value] = false
		for name := parentOf(value); name != ""; name = parentOf(name) {
			parents[name] = true
		}
	}
}

func parentOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// Step is called on entering each of the source's functions and loop bodies.
//
//go:noinline
func Step() {
	if InTrial && steps.Add(1) > maxSteps {
		endTrial("RAN_AWAY", "")
	}
}

// Wanted is whether a test was asked for, or lies above or below one that was.
func Wanted(name string) bool {
	if !InTrial || parents[name] {
		return true
	}
	trialLock.Lock()
	defer trialLock.Unlock()
	for ; name != ""; name = parentOf(name) {
		if _, found := wanted[name]; found {
			return true
		}
	}
	return false
}

// Running notes the test whose turn it is.
func Running(name string) {
	trialLock.Lock()
	defer trialLock.Unlock()
	latest = name
	if _, found := wanted[name]; found {
		wanted[name] = true
	}
}

// Failing notes that a test fails by itself, and not through a subtest.
func Failing(name string) {
	if !excused[name] {
		endTrial("FAILED", name)
	}
}

// endTrial returns only outside a trial. Nothing that a test defers can run after it.
func endTrial(fate, test string) {
	if !InTrial {
		return
	}
	trialLock.Lock()
	if test == "" && fate != "PASSED" {
		test = latest
	}
	missed := false
	for _, started := range wanted {
		missed = missed || !started
	}
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	send(Event("fate", Text("fate", fate), Text("test", test), `"missed":`+strconv.FormatBool(missed),
		`"steps":`+strconv.FormatInt(steps.Load(), 10), `"peak_kib":`+strconv.FormatInt(int64(usage.Maxrss), 10)))
	syscall.Exit(0)
}
