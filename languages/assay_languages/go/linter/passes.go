package main

import (
	"go/types"
	"reflect"
	"regexp"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"honnef.co/go/tools/analysis/facts/purity"
	"honnef.co/go/tools/config"
)

// Libraries come compiled, so the facts that the checks need of them are listed here.
// The printf pass has a list of its own.
var libraryFacts = map[*analysis.Analyzer]*regexp.Regexp{
	ctrlflow.Analyzer: regexp.MustCompile( // These never return.
		`^(os\.Exit|(log|\(\*log\.Logger\))\.(Fatal|Panic)(f|ln)?|\(\*testing\.common\)\.(Fatalf?|Skipf?|FailNow|SkipNow))$`),
	purity.Analyzer: regexp.MustCompile( // These compare, and do nothing else.
		`^(reflect\.DeepEqual|errors\.Is|\(time\.Time\)\.Equal|(bytes|strings)\.(Equal|Contains|Has)\w*)$`),
}

// facts holds what each analyzer has learned of the task's and the answer's own code.
type facts map[*analysis.Analyzer]map[factKey]analysis.Fact

type factKey struct {
	object types.Object
	kind   reflect.Type
}

type outcome struct {
	result      any
	diagnostics []analysis.Diagnostic
	done        bool
}

// passes runs each analyzer at most once on a package, after those that it requires.
type passes struct {
	pkg      *checkedPackage
	known    facts
	outcomes map[*analysis.Analyzer]*outcome
}

func newPasses(pkg *checkedPackage, known facts) *passes {
	// Given as a result, so that staticcheck looks for no staticcheck.conf.
	defaults := &outcome{result: &config.DefaultConfig, done: true}
	return &passes{pkg, known, map[*analysis.Analyzer]*outcome{config.Analyzer: defaults}}
}

func (p *passes) run(analyzer *analysis.Analyzer) (out *outcome) {
	if out = p.outcomes[analyzer]; out != nil {
		return out
	}
	out = &outcome{}
	p.outcomes[analyzer] = out
	if p.pkg.illTyped {
		if analyzer.Name == "buildir" { // Without it, the checks of data flow do not run.
			return out
		}
		// Few analyzers expect missing types. One that trips on them has nothing more to say.
		defer func() { _ = recover() }()
	}
	pass := &analysis.Pass{
		Analyzer:   analyzer,
		Fset:       p.pkg.positions,
		Files:      p.pkg.files,
		Pkg:        p.pkg.types,
		TypesInfo:  p.pkg.info,
		TypesSizes: sizes,
		TypeErrors: p.pkg.errors,
		Module:     &analysis.Module{GoVersion: p.pkg.types.GoVersion()},
		ResultOf:   map[*analysis.Analyzer]any{},
		Report:     func(said analysis.Diagnostic) { out.diagnostics = append(out.diagnostics, said) },
	}
	if p.pkg.illTyped && analyzer.Name == "printf" {
		// Its search of these for wrappers behind interfaces needs every type. The rest uses the inspector.
		pass.Files = nil
	}
	for _, required := range analyzer.Requires {
		before := p.run(required)
		if !before.done {
			return out
		}
		pass.ResultOf[required] = before.result
	}
	p.shareFacts(pass)
	result, err := analyzer.Run(pass)
	if err != nil {
		panic(err)
	}
	out.result, out.done = result, true
	return out
}

func (p *passes) shareFacts(pass *analysis.Pass) {
	analyzer := pass.Analyzer
	if p.known[analyzer] == nil {
		p.known[analyzer] = map[factKey]analysis.Fact{}
	}
	known := p.known[analyzer]
	if listed := libraryFacts[analyzer]; listed != nil {
		fact := analyzer.FactTypes[0]
		for _, object := range p.pkg.info.Uses {
			if function, ok := object.(*types.Func); ok && listed.MatchString(function.FullName()) {
				known[factKey{function, reflect.TypeOf(fact)}] = fact
			}
		}
	}
	pass.ImportObjectFact = func(object types.Object, into analysis.Fact) bool {
		fact, found := known[factKey{object, reflect.TypeOf(into)}]
		if found {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
		}
		return found
	}
	pass.ExportObjectFact = func(object types.Object, fact analysis.Fact) {
		// A test may call a "pure" subject only to see it panic, as on a division by zero.
		if analyzer != purity.Analyzer {
			known[factKey{object, reflect.TypeOf(fact)}] = fact
		}
	}
	pass.AllObjectFacts = func() (all []analysis.ObjectFact) {
		for key, fact := range known {
			all = append(all, analysis.ObjectFact{Object: key.object, Fact: fact})
		}
		return all
	}
}
