package main

import (
	"go/ast"
	"go/types"
	"regexp"
	"strconv"
)

// A spelling gives the name that is written at each place in a type. See Spelling in ../calls.
type spelling map[string]string

// Places grow with their depth, so a deeply nested type would fill the reply.
const longestPlace = 200

var letterType = regexp.MustCompile(`\b(byte|rune)\b`)

func spellType(declared *ast.TypeSpec) spelling {
	s := spelling{}
	s.note(declared.Name.Name, declared.Type)
	return s
}

func spellFunction(function *ast.FuncType) spelling {
	s := spelling{}
	s.noteFields("(results)", function.Results)
	s.noteFields("(arguments)", function.Params)
	return s
}

func (s spelling) note(place string, written ast.Expr) {
	if len(place) > longestPlace {
		return
	}
	switch t := written.(type) {
	case *ast.Ident:
		s[place] = t.Name
	case *ast.ParenExpr:
		s.note(place, t.X)
	case *ast.StarExpr:
		s.note(place+"/item", t.X)
	case *ast.ArrayType:
		s.note(place+"/item", t.Elt)
	case *ast.Ellipsis:
		s.note(place+"/item", t.Elt)
	case *ast.MapType:
		s.note(place+"/key", t.Key)
		s.note(place+"/item", t.Value)
	case *ast.StructType:
		s.noteFields(place, t.Fields)
	case *ast.IndexExpr, *ast.IndexListExpr: // All of a Stack[rune] counts as letters.
		s[place] = letterType.FindString(types.ExprString(t))
	}
}

func (s spelling) noteFields(place string, fields *ast.FieldList) {
	if fields == nil {
		return
	}
	number := 0
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			s.note(place+"/"+strconv.Itoa(number), field.Type)
			number++
		}
	}
}
