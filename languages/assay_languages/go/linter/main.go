// Linter runs go vet's passes and staticcheck's analyzers on answers, inside the sandbox.
//
// It stays alive between answers, and runs none of their code. Requests arrive
// on descriptor 4 and replies leave on descriptor 3, as one line of JSON each.
package main

import (
	"cmp"
	"encoding/json"
	"go/token"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const maxFindings, maxMessage = 100, 300

type request struct {
	Answer   string            // The name of the file whose findings count.
	Language string            // Such as "go1.22".
	Archives map[string]string // Compiled libraries, by import path.
	Packages []sourcePackage   // Each comes after those that it imports.
}

type sourcePackage struct {
	Path   string
	Files  []struct{ Name, OnDisk string }
	Tested bool // Of the others, only the declarations matter.
}

type finding struct {
	Rule    string `json:"rule"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func main() {
	requests, replies := json.NewDecoder(os.NewFile(4, "requests")), json.NewEncoder(os.NewFile(3, "replies"))
	var compiled libraries
	for {
		var asked request
		if err := requests.Decode(&asked); err != nil {
			log.Fatal(err)
		}
		compiled.use(asked.Archives)
		if err := replies.Encode(lint(asked, &compiled)); err != nil {
			log.Fatal(err)
		}
	}
}

func lint(asked request, compiled *libraries) []finding {
	program := load(asked, compiled)
	defer program.release()
	found := []finding{}
	ruleOnLine := map[int]string{}
	report := func(rule string, pos token.Pos, message string) {
		// Unadjusted, or a //line comment could move a finding out of the answer.
		place := compiled.positions.PositionFor(pos, false)
		if place.Filename != asked.Answer {
			return
		}
		// The checks overlap, and one fault must not count twice.
		if first, taken := ruleOnLine[place.Line]; taken && first != rule {
			return
		}
		ruleOnLine[place.Line] = rule
		found = append(found, finding{rule, place.Line, place.Column, message[:min(len(message), maxMessage)]})
	}
	known := facts{}
	for _, pkg := range program.tested {
		for _, unused := range pkg.unusedImports() {
			report("unused-import", unused.Pos, unused.Msg)
		}
		passes := newPasses(pkg, known)
		for _, analyzer := range checks {
			for _, said := range passes.run(analyzer).diagnostics {
				// What an example refers to may be among the things that could not be loaded.
				if !pkg.illTyped || !strings.Contains(said.Message, "refers to unknown") {
					report(ruleOf(analyzer, said), said.Pos, said.Message)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	found = slices.Compact(found)
	return found[:min(len(found), maxFindings)]
}

func ruleOf(analyzer *analysis.Analyzer, said analysis.Diagnostic) string {
	switch {
	case strings.HasPrefix(analyzer.Name, "SA"):
		return "staticcheck/" + analyzer.Name
	case analyzer.Name == "tests" && strings.HasPrefix(said.Message, "Test") && strings.Contains(said.Message, "malformed name"):
		return "test-name"
	}
	return "vet/" + analyzer.Name
}
