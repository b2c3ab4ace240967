package runner

import (
	"reflect"

	"approxima/internal/secret"
)

// redacted returns a deep copy of value with the secrets masked in every plain
// string. It walks by reflection so that a field added later cannot be forgotten.
// Named string types are the product's own words and are left alone: a secret
// that happens to be "failed" must not change a status.
func redacted[T any](redactor *secret.Redactor, value T) T {
	redactInPlace(redactor, reflect.ValueOf(&value).Elem())
	return value
}

// redactInPlace replaces whatever value shares with its original by a copy before changing it.
func redactInPlace(redactor *secret.Redactor, value reflect.Value) {
	copyOf := func(original reflect.Value) reflect.Value {
		copied := reflect.New(original.Type()).Elem()
		copied.Set(original)
		redactInPlace(redactor, copied)
		return copied
	}
	if !value.CanSet() || value.IsZero() {
		return
	}
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString(redactor.Redact(value.String()))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			redactInPlace(redactor, value.Field(i))
		}
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		fallthrough
	case reflect.Array:
		for i := range value.Len() {
			redactInPlace(redactor, value.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMap(value.Type())
		for key, element := range value.Seq2() {
			copied.SetMapIndex(copyOf(key), copyOf(element))
		}
		value.Set(copied)
	case reflect.Pointer:
		value.Set(copyOf(value.Elem()).Addr())
	case reflect.Interface:
		value.Set(copyOf(value.Elem()))
	default:
	}
}
