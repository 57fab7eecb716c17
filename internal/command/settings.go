package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func set(_ context.Context, s *Statement, node *syntax.Set) (ir.Plan, error) {
	result, current, key := newReport("key", "value"), s.Session.Settings, settings.WithoutNamespace(node.Key)
	if key == "" || key == "-v" {
		all := current.All()
		for _, key := range slices.Sorted(maps.Keys(all)) {
			result.add(key, all[key])
		}
		return result.Values, nil
	}
	if err := refuseSettingOfVariable(s, node); err != nil {
		return nil, err
	}
	if node.HasValue {
		if err := current.Set(key, node.Value); err != nil {
			return nil, at(node, err)
		}
	}
	value, ok := current.Get(key)
	if !ok {
		value = "<undefined>"
	}
	return result.add(node.Key, value).Values, nil
}

func setTimeZone(ctx context.Context, s *Statement, node *syntax.SetTimeZone) (ir.Plan, error) {
	if node.Zone == nil {
		s.Session.Settings.Reset(settings.TimeZoneKey)
		return set(ctx, s, &syntax.Set{Key: settings.TimeZoneKey})
	}
	zone, err := s.evaluate(ctx, node.Zone)
	if err != nil {
		return nil, err
	}
	id := string(zone.V)
	switch {
	case zone.Null || zone.T.Kind != types.StringKind && zone.T.Kind != types.DayTimeKind:
		return nil, errAt(zone, "INVALID_CONF_VALUE.TIME_ZONE", "a time zone is a string, an interval or LOCAL")
	case zone.T.Kind == types.DayTimeKind:
		const limit = int64(18 * time.Hour / time.Microsecond)
		micros := zone.V.Int64()
		if micros < -limit || micros > limit || micros%1e6 != 0 {
			return nil, errAt(zone, "INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE", "an offset is whole seconds, up to 18 hours")
		}
		id = offsetID(micros / 1e6)
	}
	return set(ctx, s, &syntax.Set{Span: zone.Span, Key: settings.TimeZoneKey, Value: id, HasValue: true})
}

func reset(_ context.Context, s *Statement, node *syntax.Reset) error {
	s.Session.Settings.Reset(settings.WithoutNamespace(node.Key))
	return nil
}

func offsetID(seconds int64) string {
	sign := "+"
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	return strings.TrimSuffix(fmt.Sprintf("%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60), ":00")
}
