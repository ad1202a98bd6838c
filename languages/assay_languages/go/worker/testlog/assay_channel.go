// This file is a test process's line to the host. It joins internal/testlog, which no
// answer can import, and which is initialised before package os and all that uses it.

package testlog

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

const (
	reportsFD  = 3
	requestsFD = 4
	probesFD   = 5
	maxProbes  = 16 << 20
	// Clear of the descriptors that a program may expect to be unused.
	firstSpareFD = 100
)

var (
	// Hits has a byte for each probe. The host reads it if the process dies.
	Hits *[maxProbes]byte
	// Judged is false in a child that a test starts from its own binary.
	Judged bool
	// Stock is true under the stock engine, where a panic ends the run.
	Stock bool
	// Suite says which of the binary's answers to run.
	Suite int
	// TestFile is the answer's path, as stack traces give it.
	TestFile string
	// MaxStack is the size of stack that counts as an overflow.
	MaxStack int
	// Settled names the tests that an earlier process has accounted for.
	Settled = map[string]bool{}

	token      string
	reports    uintptr
	probeCount int
	writing    sync.Mutex
	finished   bool
	runCode    int
)

func init() {
	fd, flags := -1, syscall.MAP_PRIVATE|syscall.MAP_ANON
	if _, Judged = syscall.Getenv("ASSAY_WORKER"); Judged {
		syscall.Unsetenv("ASSAY_WORKER")
		readRequest()
		reports, _, _ = syscall.Syscall(syscall.SYS_FCNTL, reportsFD, syscall.F_DUPFD_CLOEXEC, firstSpareFD)
		if Timed {
			awaitOrders()
		}
		fd, flags = probesFD, syscall.MAP_SHARED
		for _, used := range []int{reportsFD, requestsFD, probesFD} {
			defer syscall.Close(used)
		}
	}
	memory, err := syscall.Mmap(fd, 0, maxProbes, syscall.PROT_READ|syscall.PROT_WRITE, flags)
	if err != nil {
		panic(err)
	}
	Hits = (*[maxProbes]byte)(memory)
}

// A request is five values and then any number of keyed ones, each on a line, up to an empty line.
func readRequest() {
	var request strings.Builder
	chunk := make([]byte, 4096)
	for !strings.HasSuffix(request.String(), "\n\n") {
		n, err := syscall.Read(requestsFD, chunk)
		if n > 0 {
			request.Write(chunk[:n])
		} else if err != syscall.EINTR {
			panic("the host sent no request")
		}
	}
	lines := strings.Split(strings.TrimSuffix(request.String(), "\n\n"), "\n")
	token, TestFile = lines[0], lines[1]
	Suite, _ = strconv.Atoi(lines[2])
	probeCount, _ = strconv.Atoi(lines[3])
	MaxStack, _ = strconv.Atoi(lines[4])
	for _, line := range lines[5:] {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "settled":
			Settled[value] = true
		case "stock":
			Stock = true
		case "solution":
			Solution = true
		case "program":
			Program = true
		case "stopwatch":
			Timed, Weighing = true, value == "weighing"
		default:
			setUpTrial(key, value)
		}
	}
}

// Event makes the line for a report. Each field is a JSON member.
func Event(kind string, fields ...string) string {
	return token + " {" + strings.Join(append(fields, Text("event", kind)), ",") + "}\n"
}

// Report sends events in one write, which wakes the host only once. A trial reports only its fate.
func Report(events string) {
	if !InTrial {
		send(events)
	}
}

func send(events string) {
	writing.Lock()
	defer writing.Unlock()
	for unsent := []byte(events); len(unsent) > 0; {
		n, err := syscall.Write(int(reports), unsent)
		if n > 0 {
			unsent = unsent[n:]
		} else if err != syscall.EINTR {
			return
		}
	}
}

// Text makes a JSON member. Package json would slow every link and every start.
func Text(key, value string) string {
	member := []byte(`"` + key + `":"`)
	for _, r := range value {
		if r < ' ' || r == '"' || r == '\\' {
			member = append(member, `\u`+strconv.FormatInt(0x10000+int64(r), 16)[1:]...)
		} else {
			member = append(member, string(r)...)
		}
	}
	return string(member) + `"`
}

// TakeHits lists the probes that are set, and clears them.
func TakeHits() (hits []int) {
	for probe, hit := range Hits[:probeCount] {
		if hit != 0 {
			Hits[probe] = 0
			hits = append(hits, probe)
		}
	}
	return hits
}

// Probes makes the JSON member that lists hits.
func Probes(hits []int) string {
	member := []byte(`"probes":[`)
	for _, probe := range hits {
		member = append(strconv.AppendInt(member, int64(probe), 10), ',')
	}
	return strings.TrimSuffix(string(member), ",") + "]"
}

// Finished notes that every test has run, and what testing would exit with.
func Finished(code int) { finished, runCode = true, code }

// exitingFromMain is true once a TestMain has returned to the main that the go command writes.
func exitingFromMain() bool {
	var callers [1]uintptr
	runtime.Callers(4, callers[:]) // Past Callers, this, Exiting and os.Exit.
	frame, _ := runtime.CallersFrames(callers[:]).Next()
	return frame.Function == "main.main"
}

// Exiting is the first thing that os.Exit does.
func Exiting(code int) {
	if !Judged {
		return
	}
	if (!finished || code != 0 && code != runCode) && !(Stock && exitingFromMain()) {
		endTrial("FAILED", "")
		reason := "called os.Exit(" + strconv.Itoa(code) + ")"
		Report(Event("stop", Text("status", "early_exit"), Text("reason", reason)))
		return
	}
	endTrial("PASSED", "")
	Report(Event("done"))
}
