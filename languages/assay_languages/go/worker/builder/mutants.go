package main

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"runtime"
	"slices"
)

// A mutation asks which edits to one file of a package compile, and where each can be switched on.
type mutation struct {
	Package  string
	Language string
	Source   string
	Others   []string
	Archives map[string]string
	Edits    []edit
}

type edit struct {
	Start, Stop int
	Replacement []byte
	LabelSuffix string // Keeps the labels in its copy apart from all others.
}

type verdict struct {
	Compiles bool  `json:"compiles"`
	Site     *site `json:"site"` // Nil if only a build of its own can hold the edit.
}

// A version is the source, with or without an edit, once it has passed the type checker.
type version struct {
	text      []byte
	tree      *ast.File
	positions *token.FileSet
	pkg       *types.Package
	info      *types.Info
}

func (v *version) offset(position token.Pos) int { return int(position - v.tree.FileStart) }

// judge relies on go/types, which is generated from the compiler's own type checker.
func (m *mutation) judge() ([]verdict, error) {
	positions := token.NewFileSet()
	config := types.Config{
		GoVersion: m.Language,
		Sizes:     types.SizesFor("gc", runtime.GOARCH),
		Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
			return os.Open(m.Archives[path])
		}),
	}
	var others []*ast.File
	for _, path := range m.Others {
		tree, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		others = append(others, tree)
	}
	check := func(text []byte) (v *version, err error) {
		v = &version{text: text, positions: positions}
		if v.tree, err = parser.ParseFile(positions, m.Source, text, parser.SkipObjectResolution); err != nil {
			return nil, err
		}
		v.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
		v.pkg, err = config.Check(m.Package, positions, append(others, v.tree), v.info)
		return v, err
	}
	text, err := os.ReadFile(m.Source)
	if err != nil {
		return nil, err
	}
	original, err := check(text)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(m.Edits))
	for i, e := range m.Edits {
		if mutant, err := check(slices.Concat(text[:e.Start], e.Replacement, text[e.Stop:])); err == nil {
			verdicts[i] = verdict{true, siteOf(e, original, mutant)}
		}
	}
	return verdicts, nil
}
