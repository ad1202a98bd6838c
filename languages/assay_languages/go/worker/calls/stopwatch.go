package assaycalls

import (
	"bufio"
	"bytes"
	"fmt"
	"internal/testlog"
	"reflect"
	"runtime/debug"
	"strconv"
)

// A stopwatch follows the orders that stopwatch.py describes.
type stopwatch struct {
	spelling Spelling
	entry    func() any
	loaded   call
	results  []reflect.Value
}

// serve reads one order on each line: its name, a space and its input.
func (s *stopwatch) serve() {
	orders := bufio.NewReader(testlog.Orders{})
	for {
		line, err := orders.ReadBytes('\n')
		if err != nil {
			return
		}
		order, input, _ := bytes.Cut(line, []byte(" "))
		var report string
		if fault := attempt(func() { report = s.follow(string(order), input) }); fault != nil {
			report = testlog.Event("failed", testlog.Text("message", fmt.Sprint("panic: ", fault)))
		}
		testlog.Report(report)
	}
}

func (s *stopwatch) follow(order string, input []byte) string {
	switch order {
	case "warm":
		for _, arguments := range decode[[][]any](bytes.NewReader(input)) {
			attempt(func() { prepare(s.entry(), arguments).invoke() })
		}
	case "load":
		s.loaded, s.results = prepare(s.entry(), decode[[]any](bytes.NewReader(input))), nil
		// After a mere collection, the runtime would give back memory during the call.
		debug.FreeOSMemory()
	case "call":
		if !testlog.Weighing {
			s.invoke()
			return testlog.Event("called")
		}
		return testlog.Event("called", `"bytes":`+strconv.FormatInt(weigh(s.invoke), 10))
	case "tell":
		value := written(s.loaded.values(s.results), s.spelling)
		return testlog.Event("told", testlog.Text("value", value))
	}
	return testlog.Event("ready")
}

// invoke goes through reflection, so the compiler can neither inline the call nor drop it.
func (s *stopwatch) invoke() { s.results = s.loaded.invoke() }

func attempt(action func()) (fault any) {
	defer func() { fault = recover() }()
	action()
	return nil
}
