package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const timeZoneKey = "spark.sql.session.timeZone"

// settings is what SET changes.
type settings struct {
	initial Options

	mu     sync.Mutex
	zone   *time.Location
	values map[string]string
}

func newSettings(options Options) *settings {
	s := &settings{initial: options}
	s.reset("")
	return s
}

// reset puts one setting, or for "" all, back as the session started.
func (s *settings) reset(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	initial := map[string]string{}
	maps.Copy(initial, s.initial.Variables)
	initial[timeZoneKey] = s.initial.Zone.String()
	if key == "" || key == timeZoneKey {
		s.zone = s.initial.Zone
	}
	switch value, ok := initial[key]; {
	case key == "":
		s.values = initial
	case ok:
		s.values[key] = value
	default:
		delete(s.values, key)
	}
}

func (s *settings) timeZone() *time.Location {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.zone
}

func (s *settings) all() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.values)
}

func (s *settings) get(key string) (string, bool) {
	if value, ok := s.all()[key]; ok {
		return value, true
	}
	value, ok := fixedSettings[key]
	return value, ok
}

func (s *settings) forWriting() source.WriteSettings {
	all := s.all()
	return source.WriteSettings{MaxRecordsPerFile: all[maxRecordsKey], ParquetCompression: cmp.Or(all[parquetCodecKey], all[hadoopCodecKey])}
}

func (s *settings) set(key, value string) error {
	if err := checkSetting(key, value); err != nil {
		return err
	}
	if err := checkWriteSetting(key, value, s.initial.Providers); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if key == timeZoneKey {
		zone, err := datetime.Zone(value)
		if err != nil {
			return sqlerr.New("INVALID_CONF_VALUE.TIME_ZONE", "no time zone is called '%s'", value).Suggest("try UTC, Europe/Paris or +01:00")
		}
		s.zone = zone
	}
	s.values[key] = value
	return nil
}

// Set changes a setting, as the statement does.
func (e *Engine) Set(key, value string) error { return e.settings.set(key, value) }

// withoutNamespace drops a prefix that Hive or Spark allows before the name of a setting.
func withoutNamespace(name string) string {
	if prefix, rest, ok := strings.Cut(name, ":"); ok && slices.Contains([]string{"hivevar", "hiveconf", "spark", "sparkconf"}, prefix) {
		return rest
	}
	return name
}

func (s *Statement) set(node *syntax.Set) (ir.Plan, error) {
	result, settings, key := newReport("key", "value"), s.engine.settings, withoutNamespace(node.Key)
	if key == "" || key == "-v" {
		all := settings.all()
		for _, key := range slices.Sorted(maps.Keys(all)) {
			result.add(key, all[key])
		}
		return result.Values, nil
	}
	if node.HasValue {
		if err := settings.set(key, node.Value); err != nil {
			return nil, at(node, err)
		}
	}
	value, ok := settings.get(key)
	if !ok {
		value = "<undefined>"
	}
	return result.add(node.Key, value).Values, nil
}

func (s *Statement) setTimeZone(ctx context.Context, node *syntax.SetTimeZone) (ir.Plan, error) {
	if node.Zone == nil {
		s.engine.settings.reset(timeZoneKey)
		return s.set(&syntax.Set{Key: timeZoneKey})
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
	return s.set(&syntax.Set{Span: zone.Span, Key: timeZoneKey, Value: id, HasValue: true})
}

func offsetID(seconds int64) string {
	sign := "+"
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	return strings.TrimSuffix(fmt.Sprintf("%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60), ":00")
}
