package assaycalls

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// convert makes a value of the wanted type from decoded JSON, or panics.
func convert(given any, wanted reflect.Type) reflect.Value {
	value := reflect.New(wanted).Elem()
	if given = untagged(given); given != nil && !fill(value, given) {
		panic(fmt.Sprintf("cannot pass %.100s as %v", fmt.Sprint(given), wanted))
	}
	return value
}

// pairs are the entries of a map whose keys need not be strings.
type pairs []any

func untagged(given any) any {
	if object, _ := given.(map[string]any); len(object) == 1 {
		for tag, content := range object {
			items, isList := content.([]any)
			switch {
			case tag == "$float": // How the host writes NaN and the infinities.
				return json.Number(fmt.Sprint(content))
			case isList && (tag == "$tuple" || tag == "$set"):
				return items
			case isList && tag == "$dict":
				return pairs(items)
			}
		}
	}
	return given
}

func fill(value reflect.Value, given any) bool {
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return fill(value.Elem(), given)
	case reflect.Interface:
		if value.NumMethod() == 0 {
			value.Set(convert(given, naturalType(given)))
		}
		return value.NumMethod() == 0
	}
	switch given := given.(type) {
	case bool:
		if value.Kind() == reflect.Bool {
			value.SetBool(given)
			return true
		}
	case json.Number:
		return fillNumber(value, string(given))
	case string:
		return fillText(value, given)
	case []any:
		if value.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(value.Type(), len(given), len(given)))
		} else if value.Kind() != reflect.Array || value.Len() != len(given) {
			return false
		}
		for i, item := range given {
			value.Index(i).Set(convert(item, value.Type().Elem()))
		}
		return true
	case map[string]any:
		return fillObject(value, given)
	case pairs:
		if value.Kind() == reflect.Map {
			value.Set(reflect.MakeMap(value.Type()))
			for _, pair := range given {
				key, item := pair.([]any)[0], pair.([]any)[1]
				value.SetMapIndex(convert(key, value.Type().Key()), convert(item, value.Type().Elem()))
			}
			return true
		}
	}
	return false
}

func naturalType(given any) reflect.Type {
	switch given := given.(type) {
	case json.Number:
		if _, err := given.Int64(); err == nil {
			return reflect.TypeFor[int]()
		}
		return reflect.TypeFor[float64]()
	case pairs:
		return reflect.TypeFor[map[any]any]()
	}
	return reflect.TypeOf(given)
}

func fillNumber(value reflect.Value, text string) bool {
	whole := strings.TrimSuffix(text, ".0")
	switch {
	case value.CanInt():
		number, err := strconv.ParseInt(whole, 10, value.Type().Bits())
		value.SetInt(number)
		return err == nil
	case value.CanUint():
		number, err := strconv.ParseUint(whole, 10, value.Type().Bits())
		value.SetUint(number)
		return err == nil
	case value.CanFloat():
		number, err := strconv.ParseFloat(text, value.Type().Bits())
		value.SetFloat(number)
		return err == nil
	}
	return false
}

func fillText(value reflect.Value, text string) bool {
	if kind := value.Kind(); kind == reflect.Uint8 || kind == reflect.Int32 {
		letters := []rune(text)
		return len(letters) == 1 && fillNumber(value, strconv.Itoa(int(letters[0])))
	}
	fits := reflect.TypeOf(text).ConvertibleTo(value.Type())
	if fits {
		value.Set(reflect.ValueOf(text).Convert(value.Type()))
	}
	return fits
}

func fillObject(value reflect.Value, object map[string]any) bool {
	switch value.Kind() {
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		for name, item := range object {
			// JSON writes the key 1 as "1".
			key := reflect.New(value.Type().Key()).Elem()
			if !fill(key, name) && !fillNumber(key, name) {
				return false
			}
			value.SetMapIndex(key, convert(item, value.Type().Elem()))
		}
		return true
	case reflect.Struct:
		for name, item := range object {
			field := value.FieldByNameFunc(func(declared string) bool { return strings.EqualFold(declared, name) })
			if !field.IsValid() {
				return false
			}
			// The field may be unexported.
			reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(convert(item, field.Type()))
		}
		return true
	}
	return false
}
