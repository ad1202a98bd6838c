// Builder reads Go files and starts the compiler and linker for the host, inside the sandbox.
//
// It stays alive between answers, and runs none of their code. Requests arrive
// on descriptor 4 and replies leave on descriptor 3, as one line of JSON each.
// Given folders as arguments, it is the go command's build cache instead.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A Go program starts with a monitor thread that wakes every 20 µs, which costs a compile a tenth
// of its time. This lets the kernel put off such timers, here and in the tools, which need none.
const timerSlack = 10 * time.Millisecond

type request struct {
	Inspect []string
	Outline bool // Whether each inspected file gets its parts too.
	Cgo     bool // Whether files are inspected as under CGO_ENABLED=1.
	Mutate  *mutation
	Argv    []string
	Env     []string
}

type reply struct {
	Files    []file    `json:"files"`
	Verdicts []verdict `json:"verdicts"`
	Output   string    `json:"output"`
	Code     int       `json:"code"` // It is -1 if the tool did not start, or was killed.
}

func main() {
	if layers := os.Args[1:]; len(layers) > 0 {
		if err := serveCache(layers); err != nil {
			log.Fatal(err)
		}
		return
	}
	syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(timerSlack), 0)
	requests, replies := json.NewDecoder(os.NewFile(4, "requests")), json.NewEncoder(os.NewFile(3, "replies"))
	for {
		var asked request
		if err := requests.Decode(&asked); err != nil {
			log.Fatal(err)
		}
		if err := replies.Encode(serve(asked)); err != nil {
			log.Fatal(err)
		}
	}
}

func serve(asked request) (answer reply) {
	answer.Files = make([]file, len(asked.Inspect))
	for i, path := range asked.Inspect {
		answer.Files[i] = inspect(path, asked.Cgo)
		if asked.Outline && answer.Files[i].Package != "" {
			answer.Files[i].readParts(path)
		}
	}
	if asked.Mutate != nil {
		var err error
		if answer.Verdicts, err = asked.Mutate.judge(); err != nil {
			answer.Output, answer.Code = err.Error(), 1
		}
	}
	if len(asked.Argv) > 0 {
		tool := exec.Command(asked.Argv[0], asked.Argv[1:]...)
		tool.Env, tool.Stdin = asked.Env, os.Stdin
		output, err := tool.CombinedOutput()
		answer.Output, answer.Code = string(output), tool.ProcessState.ExitCode()
		if answer.Code < 0 {
			answer.Output = err.Error()
		}
	}
	return answer
}
