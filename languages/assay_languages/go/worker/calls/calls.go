// Package assaycalls joins the standard library's internal packages, which no answer can import.
// It calls a solution with the arguments on stdin, and reports what comes back.
package assaycalls

import (
	"encoding/json"
	"fmt"
	"internal/testlog"
	"io"
	"os"
	"reflect"
	"strconv"
)

// Run takes the function afresh from entry for each case.
func Run(t any, spelling Spelling, entry func() any) {
	if testlog.Timed {
		(&stopwatch{spelling: spelling, entry: entry}).serve()
		return
	}
	for number, arguments := range decode[[][]any](os.Stdin) {
		testlog.Case(t, strconv.Itoa(number), "", "", func() {
			c := prepare(entry(), arguments)
			testlog.Returned(written(c.values(c.invoke()), spelling))
		})
	}
}

func decode[T any](text io.Reader) (decoded T) {
	input := json.NewDecoder(text)
	input.UseNumber()
	if err := input.Decode(&decoded); err != nil {
		panic(err)
	}
	return decoded
}

// A call is a function with arguments of the types that it declares.
type call struct {
	function  reflect.Value
	arguments []reflect.Value
}

func prepare(entry any, given []any) call {
	function := reflect.ValueOf(entry)
	signature := function.Type()
	if last := signature.NumIn() - 1; signature.IsVariadic() && len(given) >= last {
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
	return call{function, arguments}
}

func (c call) invoke() []reflect.Value {
	if c.function.Type().IsVariadic() {
		return c.function.CallSlice(c.arguments)
	}
	return c.function.Call(c.arguments)
}

// values are what the call is judged by.
func (c call) values(results []reflect.Value) (values []placed) {
	if last := len(results) - 1; last >= 0 && c.function.Type().Out(last) == reflect.TypeFor[error]() {
		if !results[last].IsNil() {
			panic(fmt.Sprint("returned the error: ", results[last]))
		}
		results = results[:last]
	}
	for i, result := range results {
		values = append(values, placed{result, "(results)/" + strconv.Itoa(i)})
	}
	switch {
	case len(values) > 0:
		return values
	case len(c.arguments) > 0:
		return []placed{{c.arguments[0], "(arguments)/0"}}
	}
	return []placed{{}}
}

func lastOf(items []any) any {
	if len(items) == 0 {
		return nil
	}
	return items[len(items)-1]
}
