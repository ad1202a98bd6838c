package assaycalls

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// A writer turns a value into JSON by its structure, and calls none of its methods.
type writer struct {
	strings.Builder
	spelling Spelling
	open     map[uintptr]bool // The pointers that lead to the value being written.
}

// written makes a list of several values.
func written(values []placed, spelling Spelling) string {
	out := writer{spelling: spelling, open: map[uintptr]bool{}}
	if len(values) == 1 {
		out.value(values[0])
	} else {
		out.each("[", "]", len(values), func(i int) { out.value(values[i]) })
	}
	return out.String()
}

func (w *writer) value(value placed) {
	value = w.spelling.follow(value)
	switch kind := value.Kind(); {
	case !value.IsValid():
		w.WriteString("null")
	case kind == reflect.Bool:
		w.WriteString(strconv.FormatBool(value.Bool()))
	case kind == reflect.String:
		w.text(value.String())
	case value.isLetter():
		w.text(string(rune(value.Convert(reflect.TypeFor[rune]()).Int())))
	case value.CanInt():
		w.WriteString(strconv.FormatInt(value.Int(), 10))
	case value.CanUint():
		w.WriteString(strconv.FormatUint(value.Uint(), 10))
	case value.CanFloat():
		w.float(value.Float(), value.Type().Bits())
	case value.CanComplex():
		parts := []float64{real(value.Complex()), imag(value.Complex())}
		w.each(`{"$complex": [`, "]}", 2, func(i int) { w.float(parts[i], 64) })
	case kind == reflect.Slice || kind == reflect.Array:
		place := value.within("item", reflect.Value{}).place
		w.each("[", "]", value.Len(), func(i int) { w.value(placed{value.Index(i), place}) })
	case kind == reflect.Map:
		w.entries(value)
	case kind == reflect.Struct:
		w.each("{", "}", value.NumField(), func(i int) {
			w.text(value.Type().Field(i).Name)
			w.WriteString(": ")
			w.value(value.within(strconv.Itoa(i), value.Field(i)))
		})
	case kind == reflect.Pointer && !w.open[value.Pointer()]:
		w.open[value.Pointer()] = true
		w.value(value.within("item", value.Elem()))
		delete(w.open, value.Pointer())
	default:
		w.each(`{"$object": `, "}", 1, func(int) { w.text(value.Type().String()) })
	}
}

func (w *writer) each(opening, closing string, count int, item func(int)) {
	w.WriteString(opening)
	for i := range count {
		if i > 0 {
			w.WriteString(", ")
		}
		item(i)
	}
	w.WriteString(closing)
}

func (w *writer) entries(value placed) {
	opening, before, between, after, closing := `{"$dict": [`, "[", ", ", "]", "]}"
	named := true
	for _, key := range value.MapKeys() {
		key := w.spelling.follow(value.within("key", key))
		named = named && (key.Kind() == reflect.String || key.isLetter())
	}
	if named {
		opening, before, between, after, closing = "{", "", ": ", "", "}"
	}
	entry := value.MapRange()
	w.each(opening, closing, value.Len(), func(int) {
		entry.Next()
		w.WriteString(before)
		w.value(value.within("key", entry.Key()))
		w.WriteString(between)
		w.value(value.within("item", entry.Value()))
		w.WriteString(after)
	})
}

func (w *writer) text(text string) {
	quoted, _ := json.Marshal(text)
	w.Write(quoted)
}

func (w *writer) float(number float64, bits int) {
	text := strconv.FormatFloat(number, 'g', -1, bits)
	if math.IsInf(number, 0) {
		text = strings.TrimPrefix(text, "+") + "inity"
	} else if !strings.ContainsAny(text, ".eN") {
		text += ".0"
	}
	w.WriteString(text)
}
