package govalue

import (
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func isTimestamp(t *types.Type) bool { return t.Kind == types.TimestampKind }

// timeArgument returns the argument for a value that is a time, or holds some. Results give a DATE and a TIMESTAMP_NTZ
// as a time in UTC, and such a time must mean the same when it comes back, whatever the session's zone.
func timeArgument(v any, instants *ir.Literal) (Argument, error) {
	// The value is packed now, since the caller may change it before it is used.
	clocks, err := literalAs(v, replaceTimes(instants.T, types.TimestampNTZ))
	if err != nil {
		return Argument{}, err
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		t, cells := chooseTimes(instants.T, places, []reading{{instants.Cell, clocks.Cell}})
		return &ir.Literal{T: t, Cell: cells[0]}, nil
	}
	return Argument{Literal: instants, Open: replaceTimes(instants.T, types.Null), choose: choose}, nil
}

// reading is one value, with its times as instants and as the clocks of their own zones show them.
type reading struct{ instant, clock value.Cell }

// memberTypes returns the types that the cells of a nested value have in turn.
func memberTypes(t *types.Type) (members []*types.Type) {
	switch t.Kind {
	case types.ArrayKind:
		return []*types.Type{t.Elem}
	case types.MapKind:
		return []*types.Type{t.Key, t.Elem}
	default:
	}
	for _, field := range t.Fields {
		members = append(members, field.Type)
	}
	return members
}

func withMemberTypes(t *types.Type, members []*types.Type) *types.Type {
	switch t.Kind {
	case types.ArrayKind:
		return types.Array(members[0], t.ElemNullable)
	case types.MapKind:
		return types.Map(members[0], members[1], t.ElemNullable)
	default:
	}
	fields := slices.Clone(t.Fields)
	for i := range fields {
		fields[i].Type = members[i]
	}
	return types.Struct(fields...)
}

// replaceTimes returns t with another type in place of each TIMESTAMP.
func replaceTimes(t, by *types.Type) *types.Type {
	if isTimestamp(t) {
		return by
	}
	if !t.IsNested() {
		return t
	}
	members := memberTypes(t)
	for i, member := range members {
		members[i] = replaceTimes(member, by)
	}
	return withMemberTypes(t, members)
}

// chooseTimes returns the type that some values of type t have in those places, and the values as it holds them.
func chooseTimes(t *types.Type, places []*types.Type, values []reading) (*types.Type, []value.Cell) {
	if t.IsNested() {
		return chooseMembers(t, places, values)
	}
	const microsPerDay = int64(24 * time.Hour / time.Microsecond)
	hasTimeOfDay := func(r reading) bool { return !r.clock.Null && r.clock.V.Int64()%microsPerDay != 0 }
	pick := func(r reading) value.Cell { return r.instant }
	switch {
	case !isTimestamp(t) || callsFor(places, types.TimestampKind):
	case callsFor(places, types.TimestampNTZKind):
		t = types.TimestampNTZ
		pick = func(r reading) value.Cell { return r.clock }
	case callsFor(places, types.DateKind) && !slices.ContainsFunc(values, hasTimeOfDay):
		t = types.Date
		pick = func(r reading) value.Cell {
			if r.clock.Null {
				return value.Null
			}
			return value.Some(value.Pack(int32(r.clock.V.Int64() / microsPerDay)))
		}
	}
	cells := make([]value.Cell, len(values))
	for i, r := range values {
		cells[i] = pick(r)
	}
	return t, cells
}

func callsFor(places []*types.Type, kind types.Kind) bool {
	return slices.ContainsFunc(places, func(place *types.Type) bool { return place.Kind == kind })
}

// chooseMembers is [chooseTimes] for a nested type. All the values of one member get one type.
func chooseMembers(t *types.Type, places []*types.Type, values []reading) (*types.Type, []value.Cell) {
	members := memberTypes(t)
	readings := make([][]reading, len(members))
	for _, r := range values {
		if r.instant.Null {
			continue
		}
		for i, instant := range value.List(r.instant.V).All() {
			m := i % len(members)
			readings[m] = append(readings[m], reading{instant, value.List(r.clock.V).At(i)})
		}
	}
	chosen := make([][]value.Cell, len(members))
	for m := range members {
		var memberPlaces []*types.Type
		for _, place := range places {
			if others := memberTypes(place); place.Kind == t.Kind && len(others) == len(members) {
				memberPlaces = append(memberPlaces, others[m])
			}
		}
		members[m], chosen[m] = chooseTimes(members[m], memberPlaces, readings[m])
	}
	cells := make([]value.Cell, len(values))
	for n, r := range values {
		if r.instant.Null {
			cells[n] = value.Null
			continue
		}
		list := make([]value.Cell, value.List(r.instant.V).Len())
		for i := range list {
			m := i % len(members)
			list[i], chosen[m] = chosen[m][0], chosen[m][1:]
		}
		cells[n] = value.Some(value.ListOf(list...))
	}
	return withMemberTypes(t, members), cells
}
