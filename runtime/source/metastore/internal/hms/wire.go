package hms

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/apache/thrift/lib/go/thrift"
)

// Unknown holds the fields of a struct that this package does not declare, as they arrived. They are sent back with
// it, so that altering a table loses nothing that a newer metastore keeps there.
type Unknown []unknownField

type unknownField struct {
	id    int16
	kind  thrift.TType
	bytes []byte
}

// Wire reads and writes Go values in Thrift's binary protocol. A struct's fields have their numbers in the tag `hms`.
type Wire struct {
	*thrift.TBinaryProtocol
	stream *stream
}

// NewWire returns the protocol over a connection.
func NewWire(connection io.ReadWriter) Wire {
	s := &stream{from: bufio.NewReader(connection), to: bufio.NewWriter(connection)}
	return Wire{thrift.NewTBinaryProtocolConf(s, &thrift.TConfiguration{TBinaryStrictRead: new(true)}), s}
}

// stream is a transport that can keep a copy of what is read.
type stream struct {
	from *bufio.Reader
	to   *bufio.Writer
	kept *[]byte
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.from.Read(p)
	if s.kept != nil {
		*s.kept = append(*s.kept, p[:n]...)
	}
	return n, err
}

func (s *stream) Write(p []byte) (int, error) { return s.to.Write(p) }
func (s *stream) Flush(context.Context) error { return s.to.Flush() }
func (s *stream) RemainingBytes() uint64      { return ^uint64(0) }
func (s *stream) Open() error                 { return nil }
func (s *stream) IsOpen() bool                { return true }
func (s *stream) Close() error                { return nil }

var kinds = map[reflect.Kind]thrift.TType{
	reflect.Bool: thrift.BOOL, reflect.Int16: thrift.I16, reflect.Int32: thrift.I32, reflect.Int64: thrift.I64,
	reflect.Float64: thrift.DOUBLE, reflect.String: thrift.STRING, reflect.Slice: thrift.LIST, reflect.Map: thrift.MAP,
	reflect.Struct: thrift.STRUCT,
}

func kindOf(t reflect.Type) thrift.TType {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return kinds[t.Kind()]
}

// fieldsOf returns the fields of a struct by number, and its [Unknown] or else one that is thrown away.
func fieldsOf(v reflect.Value) (map[int16]reflect.Value, *Unknown) {
	fields, unknown := map[int16]reflect.Value{}, new(Unknown)
	for i := range v.NumField() {
		if id, err := strconv.ParseInt(v.Type().Field(i).Tag.Get("hms"), 10, 16); err == nil {
			fields[int16(id)] = v.Field(i)
		} else if v.Field(i).CanAddr() {
			unknown = v.Field(i).Addr().Interface().(*Unknown)
		}
	}
	return fields, unknown
}

// Send writes a message whose fields have the numbers from first on.
func (w Wire) Send(ctx context.Context, name string, kind thrift.TMessageType, first int16, fields ...any) error {
	err := w.WriteMessageBegin(ctx, name, kind, 0)
	for i, field := range fields {
		err = errors.Join(err, w.writeField(ctx, first+int16(i), reflect.ValueOf(field)))
	}
	return errors.Join(err, w.WriteFieldStop(ctx), w.Flush(ctx))
}

func (w Wire) writeField(ctx context.Context, id int16, v reflect.Value) error {
	return errors.Join(w.WriteFieldBegin(ctx, "", kindOf(v.Type()), id), w.write(ctx, v))
}

func (w Wire) write(ctx context.Context, v reflect.Value) (err error) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Bool:
		return w.WriteBool(ctx, v.Bool())
	case reflect.Int16:
		return w.WriteI16(ctx, int16(v.Int()))
	case reflect.Int32:
		return w.WriteI32(ctx, int32(v.Int()))
	case reflect.Int64:
		return w.WriteI64(ctx, v.Int())
	case reflect.Float64:
		return w.WriteDouble(ctx, v.Float())
	case reflect.String:
		return w.WriteString(ctx, v.String())
	case reflect.Slice:
		err = w.WriteListBegin(ctx, kindOf(v.Type().Elem()), v.Len())
		for i := 0; i < v.Len() && err == nil; i++ {
			err = w.write(ctx, v.Index(i))
		}
		return err
	case reflect.Map:
		err = w.WriteMapBegin(ctx, thrift.STRING, kindOf(v.Type().Elem()), v.Len())
		for entries := v.MapRange(); entries.Next() && err == nil; {
			err = errors.Join(w.write(ctx, entries.Key()), w.write(ctx, entries.Value()))
		}
		return err
	default:
		return w.writeStruct(ctx, v)
	}
}

// writeStruct leaves out nil pointers and empty strings, which Hive tells from strings that are not set.
func (w Wire) writeStruct(ctx context.Context, v reflect.Value) (err error) {
	fields, unknown := fieldsOf(v)
	for id, field := range fields {
		if optional := field.Kind() == reflect.Pointer || field.Kind() == reflect.String; !optional || !field.IsZero() {
			err = errors.Join(err, w.writeField(ctx, id, field))
		}
	}
	for _, field := range *unknown {
		if err = errors.Join(err, w.WriteFieldBegin(ctx, "", field.kind, field.id)); err == nil {
			_, err = w.stream.Write(field.bytes)
		}
	}
	return errors.Join(err, w.WriteFieldStop(ctx))
}

// Decode reads a struct into what a pointer points to.
func (w Wire) Decode(ctx context.Context, into any) error { return w.read(ctx, reflect.ValueOf(into)) }

func (w Wire) read(ctx context.Context, v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return w.read(ctx, v.Elem())
	case reflect.Bool:
		return set(ctx, v, w.ReadBool)
	case reflect.Int16:
		return set(ctx, v, w.ReadI16)
	case reflect.Int32:
		return set(ctx, v, w.ReadI32)
	case reflect.Int64:
		return set(ctx, v, w.ReadI64)
	case reflect.Float64:
		return set(ctx, v, w.ReadDouble)
	case reflect.String:
		return set(ctx, v, w.ReadString)
	case reflect.Slice:
		return w.readList(ctx, v)
	case reflect.Map:
		return w.readMap(ctx, v)
	default:
		return w.readStruct(ctx, v)
	}
}

func set[T any](ctx context.Context, v reflect.Value, read func(context.Context) (T, error)) error {
	got, err := read(ctx)
	v.Set(reflect.ValueOf(got))
	return err
}

func (w Wire) readList(ctx context.Context, v reflect.Value) error {
	kind, n, err := w.ReadListBegin(ctx)
	for ; n > 0 && err == nil; n-- {
		var element reflect.Value
		element, err = w.readNew(ctx, kind, v.Type().Elem())
		v.Set(reflect.Append(v, element))
	}
	return err
}

func (w Wire) readMap(ctx context.Context, v reflect.Value) error {
	keyKind, kind, n, err := w.ReadMapBegin(ctx)
	for v.Set(reflect.MakeMap(v.Type())); n > 0 && err == nil; n-- {
		key, keyErr := w.readNew(ctx, keyKind, v.Type().Key())
		element, elementErr := w.readNew(ctx, kind, v.Type().Elem())
		v.SetMapIndex(key, element)
		err = errors.Join(keyErr, elementErr)
	}
	return err
}

func (w Wire) readNew(ctx context.Context, kind thrift.TType, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if kind != kindOf(t) {
		return v, fmt.Errorf("a %s came in place of a %s", kind, kindOf(t))
	}
	return v, w.read(ctx, v)
}

func (w Wire) readStruct(ctx context.Context, v reflect.Value) error {
	fields, unknown := fieldsOf(v)
	for {
		_, kind, id, err := w.ReadFieldBegin(ctx)
		if err != nil || kind == thrift.STOP {
			return err
		}
		if field, known := fields[id]; known && kind == kindOf(field.Type()) {
			err = w.read(ctx, field)
		} else {
			skipped := unknownField{id: id, kind: kind}
			w.stream.kept = &skipped.bytes
			err = w.Skip(ctx, kind)
			w.stream.kept, *unknown = nil, append(*unknown, skipped)
		}
		if err != nil {
			return err
		}
	}
}
