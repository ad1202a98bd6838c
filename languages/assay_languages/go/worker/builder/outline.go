package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// A part is one thing that a file imports or declares at its top level.
type part struct {
	Kind string `json:"kind"` // import, func, method, var, const or type.
	Name string `json:"name"`
	// An import's path, or the type of a method's receiver.
	Of string `json:"of"`
	// The types of a function's results or, if it has none, of its first parameter.
	Gives string `json:"gives"`
	Line  int    `json:"line"`
	// In bytes. An import's are those of the name before its path, which may be empty.
	Start int `json:"start"`
	End   int `json:"end"`
	// The names that it uses and the file does not declare, and each such `package.Name`.
	Free []string `json:"free"`
	// The file's own functions that it names.
	Functions []string `json:"functions,omitempty"`
	Spelling  spelling `json:"spelling,omitempty"`
}

var majorVersion = regexp.MustCompile(`[./]v\d+$`)

func (f *file) readParts(name string) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, name, nil, 0)
	if err != nil { // The resolver gives up on deep nesting, and the compiler does not.
		tree, _ = parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		tree.Unresolved = undeclaredIn(tree, f.Declares)
	}
	unresolved := map[*ast.Ident]bool{}
	for _, use := range tree.Unresolved {
		unresolved[use] = true
	}
	add := func(each part, node ast.Node, end token.Pos) {
		start := positions.PositionFor(node.Pos(), false)
		each.Line, each.Start, each.End = start.Line, start.Offset, positions.PositionFor(end, false).Offset
		each.Free, each.Functions = freeIn(node, unresolved), functionsIn(node)
		f.Parts = append(f.Parts, each)
	}
	for _, spec := range tree.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		local := path.Base(majorVersion.ReplaceAllString(imported, ""))
		if spec.Name != nil {
			local = spec.Name.Name
		}
		add(part{Kind: "import", Name: local, Of: imported}, spec, spec.Path.Pos())
	}
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			add(describe(d), d, d.End())
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.TypeSpec:
					add(part{Kind: "type", Name: s.Name.Name, Spelling: spellType(s)}, s, s.End())
				case *ast.ValueSpec:
					add(part{Kind: d.Tok.String(), Name: s.Names[0].Name}, s, s.End())
					for _, other := range s.Names[1:] {
						add(part{Kind: d.Tok.String(), Name: other.Name}, other, other.End())
					}
				}
			}
		}
	}
}

// undeclaredIn knows no local names, so it takes them for undeclared too.
func undeclaredIn(tree *ast.File, declared []string) (uses []*ast.Ident) {
	known := map[string]bool{}
	for _, name := range declared {
		known[name] = true
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		if use, ok := node.(*ast.Ident); ok && !known[use.Name] {
			uses = append(uses, use)
		}
		return true
	})
	return uses
}

func describe(function *ast.FuncDecl) part {
	described := part{Kind: "func", Name: function.Name.Name, Spelling: spellFunction(function.Type)}
	if function.Recv.NumFields() > 0 {
		receiver := function.Recv.List[0].Type
		if pointer, ok := receiver.(*ast.StarExpr); ok {
			receiver = pointer.X
		}
		described.Kind, described.Of = "method", types.ExprString(receiver)
	}
	given := function.Type.Params.List[:min(1, len(function.Type.Params.List))]
	if function.Type.Results != nil {
		given = function.Type.Results.List
	}
	for _, field := range given {
		described.Gives += types.ExprString(field.Type) + " "
	}
	return described
}

func functionsIn(root ast.Node) (names []string) {
	ast.Inspect(root, func(node ast.Node) bool {
		if use, ok := node.(*ast.Ident); ok && use.Obj != nil && use.Obj.Kind == ast.Fun {
			names = append(names, use.Name)
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func freeIn(root ast.Node, unresolved map[*ast.Ident]bool) []string {
	free, seen := []string{}, map[string]bool{}
	note := func(name string) {
		if !seen[name] {
			seen[name], free = true, append(free, name)
		}
	}
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			if unresolved[n] {
				note(n.Name)
			}
		case *ast.SelectorExpr:
			if qualifier, ok := n.X.(*ast.Ident); ok && unresolved[qualifier] {
				note(qualifier.Name + "." + n.Sel.Name)
			}
		}
		return true
	})
	return free
}
