// This file joins package testing, which calls it from the places that overlay.py lists.

package testing

import (
	"fmt"
	assay "internal/testlog"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const assayMessageBytes = 2000

// An assayTest is a test, subtest, fuzz seed or example that has started and not ended.
type assayTest struct {
	name     string
	parent   *assayTest
	isGroup  bool
	hits     []int
	outcome  string // Set when it fails by itself, and not merely through a subtest.
	message  string
	line     int
	lastLog  string
	lastLine int

	cases          int
	values         map[string]any // Only a case has these.
	shown          []string       // Further members of its end event.
	shownOnFailure []string
}

var (
	assayLock sync.Mutex
	assayOpen = map[*common]*assayTest{}
	assayRoot *common
	assayBusy []*assayTest // Those that are open and not paused.
	// Probes, and the blame for a crash, go to the test that last got its turn.
	assayCurrent  *assayTest
	assaySwitches int
)

func init() {
	if assay.Judged {
		debug.SetMaxStack(assay.MaxStack)
	}
}

// assayWith calls use on the record of c. A mock, a benchmark and the root have none.
func assayWith(c *common, use func(*assayTest)) {
	assayLock.Lock()
	defer assayLock.Unlock()
	// Package synctest runs a test's body under a child of the same name.
	for c.parent != nil && c.name == c.parent.name {
		c = c.parent
	}
	if test := assayOpen[c]; test != nil {
		use(test)
	}
}

// assaySwitch reports events, and makes next the only test that the host sees as running.
func assaySwitch(events string, next *assayTest) {
	if hits := assay.TakeHits(); len(hits) > 0 {
		events += assay.Event("probes", assay.Probes(hits))
		if assayCurrent != nil {
			assayCurrent.add(hits)
		}
	}
	if assayCurrent != nil {
		events = assay.Event("group", assay.Text("test", assayCurrent.name)) + events
	}
	if next != nil {
		events += assay.Event("start", assay.Text("test", next.name))
	}
	assayCurrent = next
	if next != nil {
		assay.Running(next.name)
	}
	assaySwitches++
	assay.Report(events)
}

func (test *assayTest) takeTurn() {
	assayBusy = append(assayBusy, test)
	assaySwitch("", test)
}

// leave returns the test to switch to: one that overlapped with this one, or else its parent.
func (test *assayTest) leave() *assayTest {
	assayBusy = slices.DeleteFunc(assayBusy, func(other *assayTest) bool { return other == test })
	if i := slices.IndexFunc(assayBusy, func(other *assayTest) bool { return !other.isGroup }); i >= 0 {
		return assayBusy[i]
	}
	return test.parent
}

func (test *assayTest) add(hits []int) {
	test.hits = append(test.hits, hits...)
	slices.Sort(test.hits)
	test.hits = slices.Compact(test.hits)
}

func (test *assayTest) fail(outcome, message string, line int) {
	assay.Failing(test.name)
	if test.outcome == "" || outcome == "errored" {
		test.outcome, test.line, test.message = outcome, line, message
	} else if message != "" && len(test.message) < assayMessageBytes {
		test.message += "\n" + message
	}
}

func (test *assayTest) end(failed, skipped bool) {
	hits := assay.TakeHits()
	test.add(hits)
	switch {
	case test.outcome != "":
	case test.isGroup:
		events := assay.Event("group", assay.Text("test", test.name), `"ended":true`)
		assaySwitch(events+assay.Event("probes", assay.Probes(hits)), test.leave())
		return
	case failed:
		test.fail("failed", "", 0)
	case skipped:
		test.outcome, test.message = "skipped", test.lastLog
	default:
		test.outcome = "passed"
	}
	if assayCurrent == test {
		assayCurrent = nil
	} else if assayCurrent != nil { // Tests that overlap cannot be told apart.
		assayCurrent.add(hits)
	}
	message := strings.TrimSpace(test.message[:min(len(test.message), assayMessageBytes)])
	if test.outcome != "passed" {
		test.shown = append(test.shown, test.shownOnFailure...)
	}
	assaySwitch(assay.Event("end", append(test.shown,
		assay.Text("test", test.name), assay.Text("outcome", test.outcome), assay.Text("message", message),
		`"line":`+strconv.Itoa(test.line), assay.Probes(test.hits),
	)...), test.leave())
}

// assayLine is the innermost line of the answer on this goroutine's stack.
func assayLine() int {
	var callers [maxStackLen]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for {
		frame, more := frames.Next()
		if frame.File == assay.TestFile {
			return frame.Line
		} else if !more {
			return 0
		}
	}
}

func assayStart(c *common) {
	if !assay.Judged || c.parent == nil || c.name == c.parent.name {
		return
	}
	assayLock.Lock()
	defer assayLock.Unlock()
	if len(assayOpen) == 0 && assayCurrent == nil {
		assayRoot = c.parent
	}
	parent := assayOpen[c.parent]
	if parent != nil {
		parent.isGroup = true
	} else if c.parent != assayRoot { // A test called RunTests.
		return
	}
	assayOpen[c] = &assayTest{name: c.name, parent: parent}
	assayOpen[c].takeTurn()
}

func assayEnd(c *common) {
	failed, skipped := c.Failed(), c.Skipped()
	assayLock.Lock()
	defer assayLock.Unlock()
	if test := assayOpen[c]; test != nil {
		delete(assayOpen, c)
		test.end(failed, skipped)
	}
}

func assayPause(c *common) (resume func()) {
	assayWith(c, func(test *assayTest) {
		plan := `"tests":[` + strings.TrimPrefix(assay.Text("", test.name), `"":`) + "]"
		assaySwitch(assay.Event("plan", plan), test.leave())
	})
	return func() { assayWith(c, (*assayTest).takeTurn) }
}

// assayAwaitTurn lets parallel tests run one at a time, so that each has its own probes.
// Whenever they stall, as they do if they sleep or wait for each other, one more joins them.
func assayAwaitTurn(turn chan bool, guard *sync.Mutex, waiting, running, allowed *int) {
	for joined := false; !joined; {
		assayLock.Lock()
		before := assaySwitches
		assayLock.Unlock()
		select {
		case <-turn:
			return
		case <-time.After(250 * time.Millisecond):
		}
		assayLock.Lock()
		guard.Lock()
		if joined = assay.Judged && assaySwitches == before && *waiting > 0; joined {
			assaySwitches++
			*waiting, *running, *allowed = *waiting-1, *running+1, *allowed+1
		}
		guard.Unlock()
		assayLock.Unlock()
	}
}

func assayLeftOut(name string) bool {
	assayLock.Lock()
	defer assayLock.Unlock()
	leftOut := assay.Settled[name] || !assay.Wanted(name)
	if leftOut && assayCurrent != nil {
		assayCurrent.isGroup = true
	}
	return leftOut
}

func assayLog(c *common, text string) {
	c.mu.Lock()
	caller := c.frameSkip(3) // Past this, log and Errorf, and any helper.
	c.mu.Unlock()
	if caller.File != assay.TestFile {
		caller.Line = assayLine()
	}
	assayWith(c, func(test *assayTest) {
		test.lastLog, test.lastLine = strings.TrimSuffix(text, "\n"), caller.Line
	})
}

// Fail marks the function as having failed but continues execution.
func (c *common) Fail() {
	assayWith(c, func(test *assayTest) {
		if test.lastLine == 0 {
			test.lastLine = assayLine()
		}
		test.fail("failed", test.lastLog, test.lastLine)
		test.lastLog, test.lastLine = "", 0
	})
	c.failWithParents()
}

// assayRecovered turns a panic into the end of one test. It returns what must still be raised.
func assayRecovered(c *common, value any) any {
	if value == nil {
		return nil
	}
	message, known := fmt.Sprint("panic: ", value), false
	assayWith(c, func(test *assayTest) {
		test.fail("errored", message, assayLine())
		if known = !assay.Stock; assay.Stock {
			assaySwitch("", test) // The host blames the crash on the running test.
		}
	})
	if !known {
		return value
	}
	c.failWithParents()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finished = true
	return nil
}

func assayExampleStart(name string) {
	if assay.Judged {
		assayLock.Lock()
		defer assayLock.Unlock()
		assaySwitch("", &assayTest{name: name})
	}
}

func (eg *InternalExample) processRunResult(stdout string, spent time.Duration, finished bool, recovered any) bool {
	if !assay.Judged {
		return eg.judgeOutput(stdout, spent, finished, recovered)
	}
	test := &assayTest{name: eg.Name}
	if recovered != nil && assay.Stock {
		return eg.judgeOutput(stdout, spent, finished, recovered)
	} else if recovered != nil {
		test.fail("errored", fmt.Sprint("panic: ", recovered), assayLine())
	} else if !eg.judgeOutput(stdout, spent, finished, nil) {
		test.fail("failed", "got:\n"+strings.TrimSpace(stdout)+"\nwant:\n"+eg.Output, 0)
	}
	passed := test.outcome == ""
	assayLock.Lock()
	defer assayLock.Unlock()
	test.end(!passed, false)
	return passed
}
