package main

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"maps"
	"os"
	"runtime"
	"strings"
)

var sizes = types.SizesFor("gc", runtime.GOARCH)

// libraries keeps the types of compiled packages from one answer to the next.
type libraries struct {
	positions *token.FileSet
	importer  types.Importer
	archives  map[string]string
}

// use starts afresh if an import path now means another archive, as it may in another task.
func (l *libraries) use(archives map[string]string) {
	stale := l.importer == nil
	for path, archive := range archives {
		before, seen := l.archives[path]
		stale = stale || seen && before != archive
	}
	if stale {
		l.positions, l.archives = token.NewFileSet(), map[string]string{}
		l.importer = importer.ForCompiler(l.positions, "gc", func(path string) (io.ReadCloser, error) {
			return os.Open(l.archives[path])
		})
	}
	maps.Copy(l.archives, archives)
}

// A program is an answer with the task's packages that it needs, type-checked from source.
type program struct {
	asked    request
	compiled *libraries
	own      map[string]*types.Package
	files    []*ast.File
	tested   []*checkedPackage
}

type checkedPackage struct {
	positions *token.FileSet
	files     []*ast.File
	types     *types.Package
	info      *types.Info
	errors    []types.Error
	// Some expression may have no type. An unused name alone does not cause that.
	illTyped bool
}

func load(asked request, compiled *libraries) *program {
	p := &program{asked: asked, compiled: compiled, own: map[string]*types.Package{}}
	for _, source := range asked.Packages {
		pkg := p.check(source)
		p.own[source.Path] = pkg.types
		p.files = append(p.files, pkg.files...)
		if source.Tested {
			p.tested = append(p.tested, pkg)
		}
	}
	return p
}

func (p *program) release() {
	for _, file := range p.files {
		p.compiled.positions.RemoveFile(p.compiled.positions.File(file.FileStart))
	}
}

// Import sees only what was asked for, so that earlier answers make no difference.
func (p *program) Import(path string) (*types.Package, error) {
	if _, listed := p.asked.Archives[path]; listed || path == "unsafe" {
		return p.compiled.importer.Import(path)
	}
	if pkg := p.own[path]; pkg != nil {
		return pkg, nil
	}
	return nil, os.ErrNotExist
}

func (p *program) check(source sourcePackage) *checkedPackage {
	pkg := &checkedPackage{positions: p.compiled.positions, info: &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}}
	mode := parser.ParseComments
	if p.asked.Written == nil { // Only gosec reads the parser's objects.
		mode |= parser.SkipObjectResolution
	}
	for _, file := range source.Files {
		text, err := os.ReadFile(file.OnDisk)
		if err != nil {
			log.Fatal(err)
		}
		// No file has this name here, so staticcheck cannot find a "Code generated" line to obey.
		tree, err := parser.ParseFile(pkg.positions, file.Name, text, mode)
		pkg.illTyped = pkg.illTyped || err != nil
		pkg.files = append(pkg.files, tree)
	}
	config := types.Config{
		GoVersion:        p.asked.Language,
		IgnoreFuncBodies: !source.Tested,
		Importer:         p,
		Sizes:            sizes,
		Error: func(err error) {
			problem := err.(types.Error)
			pkg.errors = append(pkg.errors, problem)
			pkg.illTyped = pkg.illTyped || !problem.Soft || !strings.Contains(problem.Msg, "not used")
		},
	}
	pkg.types, _ = config.Check(source.Path, pkg.positions, pkg.files, pkg.info)
	return pkg
}

// unusedImports leaves out those whose use the type checker skipped because of another error.
func (pkg *checkedPackage) unusedImports() (unused []types.Error) {
	complaints := map[token.Pos]types.Error{}
	for _, problem := range pkg.errors {
		if problem.Soft && strings.HasSuffix(problem.Msg, " and not used") {
			complaints[problem.Pos] = problem
		}
	}
	for _, file := range pkg.files {
		unresolved := map[string]bool{}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if name, ok := selector.X.(*ast.Ident); ok && pkg.info.Uses[name] == nil {
					unresolved[name.Name] = true
				}
			}
		}
		for _, spec := range file.Imports {
			problem, complained := complaints[spec.Pos()]
			if name := pkg.info.PkgNameOf(spec); complained && name != nil && !unresolved[name.Name()] {
				unused = append(unused, problem)
			}
		}
	}
	return unused
}
