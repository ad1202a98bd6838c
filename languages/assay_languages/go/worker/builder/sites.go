package main

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A site is the least code around an edit that a choice at run time can replace, with no change
// in meaning. Whether the result compiles is for the compiler to say.
type site struct {
	Kind  string `json:"kind"` // "condition", "value" or "statements"
	Start int    `json:"start"`
	Stop  int    `json:"stop"`
	Line  int    `json:"line"`
	Type  string `json:"type"` // Of a value.
	Copy  []byte `json:"copy"` // The same code, edited.
}

func siteOf(e edit, original, mutant *version) *site {
	path := original.around(e.Start, e.Stop)
	for i := len(path) - 1; i > 0; i-- {
		from, to := path[i].Pos(), path[i].End()
		kind := original.kindAt(path[:i+1])
		if _, isBlock := path[i].(*ast.BlockStmt); isBlock {
			from, to = from+1, to-1
		}
		s := site{Kind: kind, Start: original.offset(from), Stop: original.offset(to), Line: original.positions.Position(from).Line}
		if kind == "" || e.Start < s.Start || e.Stop > s.Stop {
			continue
		}
		stop := s.Stop + len(mutant.text) - len(original.text)
		if kind == "statements" {
			s.Copy = mutant.relabelled(s.Start, stop, e.LabelSuffix)
			return &s
		}
		edited := mutant.expressionAt(s.Start, stop)
		if edited == nil {
			continue
		}
		if kind == "value" {
			if s.Type = original.typeOf(path[i].(ast.Expr)); s.Type == "" || s.Type != mutant.typeOf(edited) {
				continue
			}
		}
		s.Copy = mutant.text[mutant.offset(edited.Pos()):mutant.offset(edited.End())]
		return &s
	}
	return nil
}

// around lists the nodes that hold a range of bytes, outermost first.
func (v *version) around(start, stop int) (path []ast.Node) {
	ast.Inspect(v.tree, func(node ast.Node) bool {
		if node == nil || v.offset(node.Pos()) > start || v.offset(node.End()) < stop {
			return false
		}
		if len(path) > 0 && node.End() > path[len(path)-1].End() {
			return false // An empty range can touch two neighbours.
		}
		path = append(path, node)
		return true
	})
	return path
}

// kindAt says what kind of site the last node of a path can be, if any.
func (v *version) kindAt(path []ast.Node) string {
	node, parent := path[len(path)-1], path[len(path)-2]
	switch n := node.(type) {
	case ast.Expr:
		if isCondition(path) {
			return "condition"
		} else if v.isValue(n, parent) {
			return "value"
		}
	case *ast.BlockStmt:
		if v.canNest(n, parent) {
			return "statements"
		}
	case ast.Stmt:
		if standsAlone(n, parent) {
			return "statements"
		}
	}
	return ""
}

func isCondition(path []ast.Node) bool {
	switch path[len(path)-2].(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.CaseClause:
		choice, ok := path[len(path)-4].(*ast.SwitchStmt)
		return ok && choice.Tag == nil
	}
	return false
}

// isValue is whether a function literal can compute e without changing the order of evaluation.
func (v *version) isValue(e ast.Expr, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.AssignStmt:
		return p.Tok == token.DEFINE && len(p.Lhs) == 1 && p.Rhs[0] == e && !mentionsRecover(e)
	case *ast.ValueSpec:
		if len(p.Names) != 1 || !slices.Contains(p.Values, e) || mentionsRecover(e) {
			return false
		}
		_, declared := v.pkg.Scope().Innermost(e.Pos()).LookupParent(p.Names[0].Name, p.End())
		_, isVariable := declared.(*types.Var)
		return isVariable
	case *ast.KeyValueExpr:
		return p.Value == e && v.info.Types[e].Value != nil
	case *ast.CompositeLit:
		return v.info.Types[e].Value != nil
	}
	return false
}

func mentionsRecover(e ast.Expr) (found bool) {
	ast.Inspect(e, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		found = found || ok && name.Name == "recover"
		return !found
	})
	return found
}

// standsAlone is whether a statement means the same in a block of its own.
func standsAlone(statement ast.Stmt, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
	case *ast.CommClause:
		if p.Comm == statement {
			return false
		}
	default:
		return false
	}
	switch s := statement.(type) {
	case *ast.DeclStmt, *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE
	case *ast.BranchStmt:
		return s.Tok != token.FALLTHROUGH
	case *ast.LabeledStmt:
		return standsAlone(s.Stmt, parent)
	}
	return true
}

// canNest is whether a block's statements mean the same one block deeper.
func (v *version) canNest(block *ast.BlockStmt, parent ast.Node) bool {
	switch parent.(type) {
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return false
	}
	for _, statement := range block.List {
		for labelled, ok := statement.(*ast.LabeledStmt); ok; labelled, ok = statement.(*ast.LabeledStmt) {
			statement = labelled.Stmt
		}
		if assignment, ok := statement.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
			for _, target := range assignment.Lhs {
				// It assigns to a parameter or a result, which it would come to shadow.
				if reused := v.info.Uses[target.(*ast.Ident)]; reused != nil && reused.Pos() < block.Pos() {
					return false
				}
			}
		}
	}
	return true
}

// expressionAt finds the expression that fills a range of bytes, but for space around it.
func (v *version) expressionAt(start, stop int) ast.Expr {
	const space = " \t\r\n"
	start = stop - len(bytes.TrimLeft(v.text[start:stop], space))
	stop = start + len(bytes.TrimRight(v.text[start:stop], space))
	for _, node := range v.around(start, stop) {
		if e, ok := node.(ast.Expr); ok && v.offset(e.Pos()) == start && v.offset(e.End()) == stop {
			return e
		}
	}
	return nil
}

// typeOf spells the type of e, or gives nothing if it has no name where e stands.
func (v *version) typeOf(e ast.Expr) string {
	actual := v.info.Types[e].Type
	if actual == nil {
		return ""
	}
	spelled := types.TypeString(actual, func(other *types.Package) string {
		if other == v.pkg {
			return ""
		}
		return other.Name()
	})
	meant, err := types.Eval(v.positions, v.pkg, e.Pos(), spelled)
	if err != nil || !meant.IsType() || !types.Identical(meant.Type, actual) {
		return ""
	}
	return spelled
}

// relabelled copies a range of bytes, with new names for the labels that it declares.
func (v *version) relabelled(start, stop int, suffix string) (text []byte) {
	var names []*ast.Ident
	declared := map[token.Pos]bool{}
	ast.Inspect(v.tree, func(node ast.Node) bool {
		if node == nil || v.offset(node.End()) <= start || v.offset(node.Pos()) >= stop {
			return false
		}
		if labelled, ok := node.(*ast.LabeledStmt); ok && v.offset(node.Pos()) >= start {
			declared[labelled.Label.Pos()] = true
		} else if name, ok := node.(*ast.Ident); ok {
			names = append(names, name)
		}
		return true
	})
	for _, name := range names {
		if used := v.info.Uses[name]; declared[name.Pos()] || used != nil && declared[used.Pos()] {
			end := v.offset(name.End())
			text, start = append(append(text, v.text[start:end]...), suffix...), end
		}
	}
	return append(text, v.text[start:stop]...)
}
