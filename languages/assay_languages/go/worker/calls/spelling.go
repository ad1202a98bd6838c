package assaycalls

import "reflect"

// A Spelling tells a byte from a uint8 and a rune from an int32, which reflection cannot. It gives
// the name that the source has at each place in a type, such as "Board/item/item" or "(results)/0".
type Spelling map[string]string

// A placed value knows where its type is written.
type placed struct {
	reflect.Value
	place string
}

// follow looks through an interface, and through names to the place that defines the value's type.
func (s Spelling) follow(value placed) placed {
	if value.Kind() == reflect.Interface {
		if value = (placed{Value: value.Elem()}); value.IsValid() {
			value.place = value.Type().Name()
		}
	}
	for s[value.place] != "" {
		value.place = s[value.place]
	}
	return value
}

func (p placed) within(step string, inner reflect.Value) placed {
	if p.hasLetters() {
		return placed{inner, p.place}
	}
	return placed{inner, p.place + "/" + step}
}

func (p placed) hasLetters() bool { return p.place == "byte" || p.place == "rune" }

func (p placed) isLetter() bool {
	return p.hasLetters() && (p.Kind() == reflect.Uint8 || p.Kind() == reflect.Int32)
}
