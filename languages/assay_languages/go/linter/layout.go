package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// gofmt spaces these by their depth in an expression, which no reader would hold a writer to.
var looselySpaced = regexp.MustCompile(` ?(<<|>>|[-+*/%&|^:]) ?`)

// An anchor is the start of a statement, declaration or field, or a block's last brace.
// gofmt keeps their order, so they pair up the lines of a file with those of its formatted copy.
type anchor struct {
	line         int
	opensLine    bool
	indent, text string
}

// compareWithGofmt gives the lines that gofmt would indent or write otherwise. A file that is
// indented evenly, only not with tabs, has sound layout and departs from the style.
func compareWithGofmt(written string) (layout, style []finding) {
	written = strings.TrimPrefix(written, "\ufeff")
	added := 0
	if _, err := parser.ParseFile(token.NewFileSet(), "", written, parser.PackageClauseOnly); err != nil {
		written, added = "package p\n"+written, 1
	}
	formatted, err := format.Source([]byte(written))
	if err != nil {
		return []finding{{"gofmt/gave-up", 1, 1, "gofmt cannot read this file: " + err.Error()}}, nil
	}
	have, want := anchorsOf(written), anchorsOf(string(formatted))
	step := ""
	for i := range min(len(have), len(want)) {
		own, ideal := have[i], want[i]
		if !own.opensLine {
			continue
		}
		report := func(list *[]finding, rule, message string) {
			*list = append(*list, finding{rule, own.line - added, len(own.indent) + 1, message})
		}
		depth := len(ideal.indent)
		if step == "" && depth == 1 && own.indent != "" {
			if step = own.indent; step != "\t" {
				report(&style, "gofmt/tabs", "Go is indented with one tab a level")
			}
		}
		if (step == "" && depth > 0) || own.indent != strings.Repeat(step, depth) {
			report(&layout, "gofmt/indentation", fmt.Sprintf("this line belongs at indentation level %d", depth))
		} else if squeezed(own.text) != squeezed(ideal.text) {
			report(&layout, "gofmt/format", "gofmt writes: "+ideal.text)
		}
	}
	return layout, style
}

func squeezed(text string) string {
	return looselySpaced.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
}

func anchorsOf(source string) (anchors []anchor) {
	positions := token.NewFileSet()
	tree, _ := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	file := positions.File(tree.FileStart)
	commentAt := map[int]int{}
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if place := file.PositionFor(comment.Pos(), false); commentAt[place.Line] == 0 {
				commentAt[place.Line] = place.Column
			}
		}
	}
	lines := strings.Split(source, "\n")
	indents := make([]string, len(lines))
	for i, line := range lines {
		indents[i] = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	var previous token.Pos
	add := func(pos token.Pos, withText bool) {
		place := file.PositionFor(pos, false)
		line, indent := lines[place.Line-1], indents[place.Line-1]
		each := anchor{place.Line, place.Column == len(indent)+1 && pos != previous, indent, ""}
		if column := commentAt[place.Line]; column > place.Column {
			line = line[:column-1]
		}
		if withText {
			each.text = strings.TrimSpace(line[place.Column-1:])
		}
		anchors, previous = append(anchors, each), pos
	}
	for node := range ast.Preorder(tree) {
		switch node := node.(type) {
		case *ast.EmptyStmt: // gofmt drops it.
		case *ast.FuncDecl: // A task usually dictates the signature, with its spacing.
			add(node.Pos(), false)
		case *ast.BlockStmt:
			add(node.Rbrace, true)
		case ast.Stmt, ast.Decl, *ast.Field:
			add(node.Pos(), true)
		}
	}
	return anchors
}
