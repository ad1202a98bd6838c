package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/doc"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A file holds what the go command reads from a source file before it compiles anything.
type file struct {
	Package    string   `json:"package,omitempty"` // Empty if build constraints exclude the file.
	Line       int      `json:"line,omitempty"`
	Problems   []placed `json:"problems,omitempty"`
	Imports    []placed `json:"imports,omitempty"`
	Embeds     []placed `json:"embeds,omitempty"`
	Directives []placed `json:"directives,omitempty"`
	Entries    []entry  `json:"entries,omitempty"`
	Declares   []string `json:"declares,omitempty"`
	Mentions   []string `json:"mentions,omitempty"`
	Parts      []part   `json:"parts,omitempty"`
	DotImport  bool     `json:"dot_import,omitempty"`
	// It can matter to a file that names none of its declarations.
	Pervasive bool `json:"pervasive,omitempty"`
	// It declares a generic type, whose name at run time has the import paths of its arguments.
	Generic bool `json:"generic,omitempty"`
	// It has a format that prints the name of a type.
	PrintsTypes bool `json:"prints_types,omitempty"`
}

type placed struct {
	Text   string `json:"text"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// An entry is a function that package testing calls.
type entry struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Output    string `json:"output"`
	Unordered bool   `json:"unordered"`
}

func at(position token.Position, text string) placed {
	return placed{text, position.Line, position.Column}
}

func inspect(path string, cgo bool) (f file) {
	// The file is shown to go/build as if it were alone in its folder.
	context := build.Default
	context.CgoEnabled = cgo
	context.GOROOT, context.GOPATH = "", "" // Or it would follow links to find an import path.
	context.ReadDir = func(string) ([]fs.FileInfo, error) {
		info, err := os.Stat(path)
		return []fs.FileInfo{info}, err
	}
	pkg, importErr := context.ImportDir(filepath.Dir(path), 0)
	if len(pkg.GoFiles)+len(pkg.CgoFiles)+len(pkg.TestGoFiles)+len(pkg.XTestGoFiles)+len(pkg.InvalidGoFiles) == 0 {
		return f
	}
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		for _, problem := range list {
			f.Problems = append(f.Problems, at(problem.Pos, problem.Msg))
		}
		return f
	}
	if err = errors.Join(err, importErr); err != nil {
		f.Problems = []placed{{strings.ReplaceAll(err.Error(), path, filepath.Base(path)), 1, 1}}
		return f
	}
	f.Package, f.Line = tree.Name.Name, positions.Position(tree.Package).Line
	for _, embeds := range []map[string][]token.Position{pkg.EmbedPatternPos, pkg.TestEmbedPatternPos, pkg.XTestEmbedPatternPos} {
		for pattern, where := range embeds {
			f.Embeds = append(f.Embeds, at(where[0], pattern))
		}
	}
	f.readNames(positions, tree)
	if strings.HasSuffix(path, "_test.go") {
		f.readEntries(positions, tree)
	}
	return f
}

func (f *file) readNames(positions *token.FileSet, tree *ast.File) {
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:") {
				f.Directives = append(f.Directives, at(positions.Position(comment.Pos()), comment.Text[2:]))
			}
		}
	}
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			f.Declares = append(f.Declares, d.Name.Name)
			f.Pervasive = f.Pervasive || d.Recv != nil || d.Name.Name == "init"
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ImportSpec:
					path, _ := strconv.Unquote(s.Path.Value)
					f.Imports = append(f.Imports, at(positions.Position(s.Pos()), path))
					f.DotImport = f.DotImport || s.Name != nil && s.Name.Name == "."
				case *ast.TypeSpec:
					f.Declares = append(f.Declares, s.Name.Name)
					f.Generic = f.Generic || s.TypeParams != nil
				case *ast.ValueSpec:
					for _, name := range s.Names {
						f.Declares = append(f.Declares, name.Name)
					}
					f.Pervasive = f.Pervasive || d.Tok == token.VAR && len(s.Values) > 0
				}
			}
		}
	}
	seen := map[string]bool{"_": true}
	for _, declaration := range tree.Decls {
		ast.Inspect(declaration, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && !seen[name.Name] {
				seen[name.Name] = true
				f.Mentions = append(f.Mentions, name.Name)
			}
			if text, ok := node.(*ast.BasicLit); ok {
				f.PrintsTypes = f.PrintsTypes || strings.Contains(text.Value, "%T") || strings.Contains(text.Value, "%#v")
			}
			return true
		})
	}
}

func (f *file) readEntries(positions *token.FileSet, tree *ast.File) {
	for _, declaration := range tree.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv != nil {
			continue
		}
		name := function.Name.Name
		kind := kindOf(name)
		if name == "TestMain" && parameterOf(function) != "T" {
			kind = "Main"
		}
		if kind == "" {
			continue
		}
		want := kind[:1]
		if parameterOf(function) == want && function.Type.TypeParams.NumFields() == 0 {
			f.Entries = append(f.Entries, entry{Kind: kind, Name: name})
			continue
		}
		why := fmt.Sprintf("wrong signature for %s, must be: func %[1]s(%s *testing.%s)", name, strings.ToLower(want), want)
		f.Problems = append(f.Problems, at(positions.Position(function.Pos()), why))
	}
	examples := doc.Examples(tree)
	sort.Slice(examples, func(i, j int) bool { return examples[i].Order < examples[j].Order })
	for _, example := range examples {
		if example.Output != "" || example.EmptyOutput {
			f.Entries = append(f.Entries, entry{"Example", "Example" + example.Name, example.Output, example.Unordered})
		}
	}
}

func kindOf(name string) string {
	for _, kind := range []string{"Test", "Benchmark", "Fuzz"} {
		rest, found := strings.CutPrefix(name, kind)
		if next, _ := utf8.DecodeRuneInString(rest); found && !unicode.IsLower(next) {
			return kind
		}
	}
	return ""
}

// parameterOf gives X for a func(*X) or a func(*pkg.X), and nothing for any other shape.
func parameterOf(function *ast.FuncDecl) string {
	if function.Type.Results.NumFields() > 0 || function.Type.Params.NumFields() != 1 {
		return ""
	}
	if pointer, ok := function.Type.Params.List[0].Type.(*ast.StarExpr); ok {
		switch target := pointer.X.(type) {
		case *ast.Ident:
			return target.Name
		case *ast.SelectorExpr:
			return target.Sel.Name
		}
	}
	return ""
}
