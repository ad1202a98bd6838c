package main

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const maxFindings, maxMessage = 100, 300

// A task usually dictates the names of functions and their parameters.
var aboutSignature = regexp.MustCompile(`(^|; )(func|method|interface method) `)

type finding struct {
	Rule    string `json:"rule"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// findings gathers those that lie in the answer.
type findings struct {
	positions  *token.FileSet
	answer     string
	ruleOnLine map[int]string
	list       []finding
}

func (f *findings) add(rule string, pos token.Pos, message string) {
	// Unadjusted, or a //line comment could move a finding out of the answer.
	place := f.positions.PositionFor(pos, false)
	if place.Filename != f.answer {
		return
	}
	// The checks overlap, and one fault must not count twice.
	if first, taken := f.ruleOnLine[place.Line]; taken && first != rule {
		return
	}
	f.ruleOnLine[place.Line] = rule
	f.list = append(f.list, finding{rule, place.Line, place.Column, message})
}

func (f *findings) addFaults(passes *passes) {
	for _, unused := range passes.pkg.unusedImports() {
		f.add("unused-import", unused.Pos, unused.Msg)
	}
	f.addAll(passes, checks)
}

func (f *findings) addAll(passes *passes, analyzers []*analysis.Analyzer) {
	for _, analyzer := range analyzers {
		for _, said := range passes.run(analyzer).diagnostics {
			// What an example refers to may be among the things that could not be loaded.
			unfounded := passes.pkg.illTyped && strings.Contains(said.Message, "refers to unknown")
			dictated := analyzer.Name == "ST1003" && aboutSignature.MatchString(said.Message)
			if !unfounded && !dictated {
				f.add(ruleOf(analyzer, said), said.Pos, said.Message)
			}
		}
	}
}

func tidy(found []finding) []finding {
	for i, each := range found {
		found[i].Message = each.Message[:min(len(each.Message), maxMessage)]
	}
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	found = slices.Compact(found)
	return append([]finding{}, found[:min(len(found), maxFindings)]...) // Never null in JSON.
}

func ruleOf(analyzer *analysis.Analyzer, said analysis.Diagnostic) string {
	switch {
	case strings.HasPrefix(analyzer.Name, "S"):
		return "staticcheck/" + analyzer.Name
	case analyzer.Name == "tests" && strings.HasPrefix(said.Message, "Test") && strings.Contains(said.Message, "malformed name"):
		return "test-name"
	}
	return "vet/" + analyzer.Name
}
