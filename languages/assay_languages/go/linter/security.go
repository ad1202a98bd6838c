package main

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/securego/gosec/v2"
	"github.com/securego/gosec/v2/rules"
)

// docs/linters.md gives the reasons against these.
var riskRules = rules.Generate(false, rules.NewRuleFilter(true, "G104", "G116", "G304", "G601")).Rules

// addRisks applies gosec's rules directly, since its own driver obeys #nosec comments.
func (f *findings) addRisks(pkg *checkedPackage) {
	settings, active := gosec.NewConfig(), gosec.NewRuleSet()
	for _, id := range slices.Sorted(maps.Keys(riskRules)) {
		// A test needs no secure random numbers.
		if id != "G404" || !strings.HasSuffix(f.answer, "_test.go") {
			rule, nodes := riskRules[id].Create(id, settings) // Some keep what they have seen.
			active.Register(rule, false, nodes...)
		}
	}
	for _, file := range pkg.files {
		if pkg.positions.File(file.FileStart).Name() != f.answer {
			continue
		}
		context := &gosec.Context{
			FileSet: pkg.positions, Info: pkg.info, Pkg: pkg.types, PkgFiles: pkg.files, Root: file,
			Imports: gosec.NewImportTracker(), Config: settings, PassedValues: map[string]any{},
		}
		context.Imports.TrackFile(file)
		for node := range ast.Preorder(file) {
			for _, rule := range active.RegisteredFor(node) {
				f.addRisk(rule, node, context, pkg.illTyped)
			}
		}
	}
}

func (f *findings) addRisk(rule gosec.Rule, node ast.Node, context *gosec.Context, illTyped bool) {
	if illTyped { // As for the analyzers: a rule that trips on a missing type has nothing to say.
		defer func() { _ = recover() }()
	}
	// gosec itself only logs a rule's error, and goes on.
	if issue, _ := rule.Match(node, context); issue != nil {
		f.add("gosec/"+issue.RuleID, node.Pos(), issue.What)
	}
}
