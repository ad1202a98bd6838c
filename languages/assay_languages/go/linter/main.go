// Linter runs go vet's passes, staticcheck's analyzers, gosec and gofmt on answers, inside the sandbox.
//
// It stays alive between answers, and runs none of their code. Requests arrive
// on descriptor 4 and replies leave on descriptor 3, as one line of JSON each.
package main

import (
	"encoding/json"
	"log"
	"os"
)

type request struct {
	Answer   string            // The name of the file whose findings count.
	Language string            // Such as "go1.22".
	Archives map[string]string // Compiled libraries, by import path.
	Packages []sourcePackage   // Each comes after those that it imports.
	Written  *string           // The answer before it was fitted to its task. It asks for a review.
}

type sourcePackage struct {
	Path   string
	Files  []struct{ Name, OnDisk string }
	Tested bool // Of the others, only the declarations matter.
}

// A reply holds the findings of "lint", and those of each part of a review.
type reply map[string][]finding

func main() {
	requests, replies := json.NewDecoder(os.NewFile(4, "requests")), json.NewEncoder(os.NewFile(3, "replies"))
	var compiled libraries
	for {
		var asked request
		if err := requests.Decode(&asked); err != nil {
			log.Fatal(err)
		}
		compiled.use(asked.Archives)
		if err := replies.Encode(examine(asked, &compiled)); err != nil {
			log.Fatal(err)
		}
	}
}

func examine(asked request, compiled *libraries) reply {
	program := load(asked, compiled)
	defer program.release()
	newList := func() *findings {
		return &findings{positions: compiled.positions, answer: asked.Answer, ruleOnLine: map[int]string{}}
	}
	lint, style, smells, security := newList(), newList(), newList(), newList()
	known := facts{}
	var all []*passes
	for _, pkg := range program.tested {
		passes := newPasses(pkg, known)
		all = append(all, passes)
		lint.addFaults(passes)
	}
	if asked.Written == nil {
		return reply{"lint": tidy(lint.list)}
	}
	for _, passes := range all {
		smells.addFaults(passes)
		smells.addAll(passes, smellChecks)
		style.addAll(passes, styleChecks)
		security.addRisks(passes.pkg)
	}
	layout, untabbed := compareWithGofmt(*asked.Written)
	style.list = append(style.list, untabbed...)
	return reply{
		"lint": tidy(lint.list), "layout": tidy(layout), "style": tidy(style.list),
		"smells": tidy(smells.list), "security": tidy(security.list),
	}
}
