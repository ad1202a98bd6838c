// A case borrows its test's T, so whatever is bound to that T reports to the case.

package testing

import (
	"fmt"
	assay "internal/testlog"
	"runtime"
	"strconv"
	"strings"
)

// An assayRaised stands in a table for the result of a call that panicked.
type assayRaised struct{ value any }

var (
	assayMain   *common
	assayExited bool
	assayInputs []string // Of the rows whose subtests are still to come.
)

func init() {
	assay.Case, assay.Try, assay.Row = assayCase, assayTry, assayRow
	assay.Main = func(t any, main func()) {
		assayMain = &t.(*T).common
		assayAttempt(assayMain, main)
	}
	assay.Show = func(field string, value any) {
		assayWithCurrent(func(test *assayTest) {
			if test.values != nil {
				test.values[field] = value
			}
		})
	}
	assay.Returned = func(value string) {
		assayWithCurrent(func(test *assayTest) { test.shown = []string{assay.Text("value", value)} })
	}
	assay.Exit = func(any) func(int) { return assayChecksExit }
	assay.Fatal = func(any) func(...any) {
		return func(values ...any) { assayMain.Fatal(values...) }
	}
	assay.Fatalf = func(any) func(string, ...any) {
		return func(format string, values ...any) { assayMain.Fatalf(format, values...) }
	}
}

func assayChecksExit(code int) {
	if code != 0 {
		assayMain.Fatalf("the checks exited with code %d", code)
	}
	assayExited = true
	runtime.Goexit()
}

func assayWithCurrent(use func(*assayTest)) {
	assayLock.Lock()
	defer assayLock.Unlock()
	if assayCurrent != nil {
		use(assayCurrent)
	}
}

func assayCase(t any, name, input, expected string, body func()) {
	c := assayMain
	if t != nil {
		c = &t.(*T).common
	}
	var test *assayTest
	settled := false
	assayWith(c, func(parent *assayTest) {
		if parent.values != nil { // A check within a case is part of it.
			return
		}
		if parent.cases++; name == "" && parent.cases > assay.MaxCases {
			if parent.cases == assay.MaxCases+1 {
				assay.Report(assay.Event("lumped"))
			}
			return
		}
		if name == "" {
			name = parent.name + "/case_" + strconv.Itoa(parent.cases)
		}
		parent.isGroup = true
		if settled = assay.Settled[name]; !settled {
			test = &assayTest{name: name, parent: parent, values: map[string]any{}}
			assayOpen[c] = test
			test.takeTurn()
		}
	})
	if test == nil {
		if !settled {
			body()
		}
		return
	}
	assayAttempt(c, body)
	assayEndCase(c, test, map[string]string{"input": input, "expected": expected})
	if c.Skipped() {
		c.SkipNow()
	} else if assayExited {
		runtime.Goexit()
	}
}

func assayEndCase(c *common, test *assayTest, texts map[string]string) {
	var shown []string
	if test.outcome != "" {
		// Formatting may run the solution's methods, so the lock is not held.
		for field, value := range test.values {
			texts[field] = assayFormat(value)
		}
		for field, text := range texts {
			if text != "" {
				shown = append(shown, assay.Text(field, text))
			}
		}
	}
	skipped := c.Skipped()
	assayLock.Lock()
	defer assayLock.Unlock()
	test.shown = append(test.shown, shown...)
	assayOpen[c] = test.parent
	test.end(false, skipped)
}

// assayAttempt has a goroutine of its own, so that FailNow ends only body.
func assayAttempt(c *common, body func()) {
	over := make(chan struct{})
	go func() {
		defer close(over)
		returned := false
		defer func() {
			value := recover()
			c.mu.Lock()
			stopped := c.finished
			c.finished = false
			c.mu.Unlock()
			outcome, message := "errored", "called runtime.Goexit"
			if value != nil {
				message = fmt.Sprint("panic: ", value)
			} else if returned || stopped || assayExited {
				return
			}
			if _, isFault := value.(runtime.Error); !isFault && assayChecksPanicked() {
				outcome, message = "failed", fmt.Sprint(value)
			}
			assayWith(c, func(test *assayTest) { test.fail(outcome, message, assayLine()) })
			c.failWithParents()
		}()
		body()
		returned = true
	}()
	<-over
}

// assayChecksPanicked is whether the checks themselves raised the panic that is under way.
func assayChecksPanicked() bool {
	var callers [maxStackLen]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for below, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if below && !strings.HasPrefix(frame.Function, "log.") {
			return frame.File == assay.TestFile
		}
		below = below || frame.Function == "runtime.gopanic"
	}
	return false
}

func assayFormat(value any) string {
	text := fmt.Sprint(value)
	text = text[:min(len(text), assayMessageBytes)]
	if _, isText := value.(string); isText {
		return strconv.Quote(text)
	}
	return text
}

func assayTry(input string, call func() any) (result any) {
	assayInputs = append(assayInputs, input)
	defer func() {
		if value := recover(); value != nil {
			result = assayRaised{value}
		}
	}()
	return call()
}

func assayRow(actual, expected any) {
	shown := []string{assay.Text("expected", assayFormat(expected))}
	raised, panicked := actual.(assayRaised)
	if !panicked {
		shown = append(shown, assay.Text("actual", assayFormat(actual)))
	}
	assayWithCurrent(func(test *assayTest) {
		if len(assayInputs) > 0 {
			shown, assayInputs = append(shown, assay.Text("input", assayInputs[0])), assayInputs[1:]
		}
		test.shownOnFailure = shown
	})
	if panicked {
		panic(raised.value)
	}
}
