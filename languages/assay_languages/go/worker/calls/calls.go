// Package assaycalls joins the standard library's internal packages, which no answer can import.
// It calls a solution with the arguments on stdin, and reports what comes back.
package assaycalls

import (
	"encoding/json"
	"fmt"
	"internal/testlog"
	"os"
	"reflect"
	"strconv"
)

// Run takes the function afresh from entry for each case.
// With letters, bytes and runes in the result are written as strings.
func Run(t any, letters bool, entry func() any) {
	var cases [][]any
	input := json.NewDecoder(os.Stdin)
	input.UseNumber()
	if err := input.Decode(&cases); err != nil {
		panic(err)
	}
	for number, arguments := range cases {
		testlog.Case(t, strconv.Itoa(number), "", "", func() {
			out := writer{letters: letters, open: map[uintptr]bool{}}
			out.value(call(reflect.ValueOf(entry()), arguments))
			testlog.Returned(out.String())
		})
	}
}

func call(function reflect.Value, given []any) reflect.Value {
	signature, invoke := function.Type(), function.Call
	if last := signature.NumIn() - 1; signature.IsVariadic() && len(given) >= last {
		invoke = function.CallSlice
		if _, isList := lastOf(given).([]any); !isList || len(given) != last+1 {
			given = append(given[:last:last], given[last:])
		}
	}
	if len(given) != signature.NumIn() {
		panic(fmt.Sprintf("the function takes %d arguments, and the case has %d", signature.NumIn(), len(given)))
	}
	arguments := make([]reflect.Value, len(given))
	for i, argument := range given {
		arguments[i] = convert(argument, signature.In(i))
	}
	results := invoke(arguments)
	if last := len(results) - 1; last >= 0 && signature.Out(last) == reflect.TypeFor[error]() {
		if !results[last].IsNil() {
			panic(fmt.Sprint("returned the error: ", results[last]))
		}
		results = results[:last]
	}
	switch {
	case len(results) == 1:
		return results[0]
	case len(results) > 1:
		all := make([]any, len(results))
		for i, result := range results {
			all[i] = result.Interface()
		}
		return reflect.ValueOf(all)
	case len(arguments) > 0:
		return arguments[0]
	}
	return reflect.Value{}
}

func lastOf(items []any) any {
	if len(items) == 0 {
		return nil
	}
	return items[len(items)-1]
}
