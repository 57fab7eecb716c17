package generate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// setting is a comment that says how the Go should look, such as -- override: DATE gotype.Date.
type setting struct {
	ir.Span
	key settingKey
	// last is the last word, and before all that comes before that.
	before, last ir.Span
	// isShared is set if it is that of the package of models.
	isShared bool
}

type settingKey string

const (
	overrideKey settingKey = "override"
	jsonTagsKey settingKey = "json_tags"
	jsonTagKey  settingKey = "json_tag"
	modelsKey   settingKey = "models"
)

var (
	settingLine = regexp.MustCompile(`^(override|json_tags|json_tag|models):\s*(.*?)\s*(\S*)$`)

	usages = map[settingKey]struct{ takes, example string }{
		overrideKey: {"a table's column or a SQL type, and then a Go type", "events.account_id github.com/google/uuid.UUID"},
		jsonTagsKey: {"a style, and then at most omitnull", "camel omitnull"},
		jsonTagKey:  {"a table's column, and then its name in JSON or a dash", "users.password_hash -"},
		modelsKey:   {"an import path", "example.com/app/models"},
	}
)

func (s setting) malformed() error {
	usage := usages[s.key]
	return sqlerr.New(invalidAnnotation, "%s takes %s", s.key, usage.takes).At(s.Span).Suggest("write -- %s: %s", s.key, usage.example)
}

// takeSetting reports whether a comment is a setting, or a misspelt one. It is the statement's if that has a name by now, and else the package's.
func (in *inputs) takeSetting(owner *statement, line ir.Span) bool {
	match := settingLine.FindStringSubmatchIndex(line.Text())
	if match == nil {
		return !in.ok(misspeltSetting(line))
	}
	s := setting{Span: line, key: settingKey(group(line, match, 1).Text()), before: group(line, match, 2), last: group(line, match, 3)}
	hasBefore := s.before.Text() != ""
	switch {
	case s.key == modelsKey && hasBefore: // prose, such as "models: those that we sell"
		return false
	case s.last.Text() == "", !hasBefore && (s.key == overrideKey || s.key == jsonTagKey):
		in.fail(s.malformed())
	case owner.name.Source == nil:
		in.settings = append(in.settings, s)
	case s.key == overrideKey:
		owner.settings = append(owner.settings, s)
	default:
		in.fail(sqlerr.New(invalidAnnotation, "%s is for the whole package, not for one query", s.key).At(line).
			Suggest("put it above the query's name"))
	}
	return true
}

// goTypeNames returns the Go types that the overrides name.
func (in *inputs) goTypeNames() (names []string) {
	all := slices.Clone(in.settings)
	for _, query := range in.named {
		all = append(all, query.settings...)
	}
	for _, s := range all {
		if s.key == overrideKey {
			names = append(names, s.last.Text())
		}
	}
	return names
}

// only returns the package's setting of a key, which several files may repeat but not contradict.
func only(key settingKey, settings []setting) (first *setting, err error) {
	for _, s := range settings {
		switch {
		case s.key != key || s.isShared:
		case first == nil:
			first = &s
		case s.before.Text() != first.before.Text() || s.last.Text() != first.last.Text():
			return nil, sqlerr.New(invalidAnnotation, "%s says otherwise at %s", key, first.Span).At(s.Span)
		}
	}
	return first, nil
}

// applySettings gives the tables what is said of their columns, and returns the rest.
func (c *compiler) applySettings(settings []setting) (style typed.Style) {
	var own, shared typed.TypeOverrides
	for _, s := range settings {
		switch {
		case s.key == overrideKey && s.isShared:
			c.ok(c.overridePackage(s, &shared))
		case s.key == overrideKey:
			c.ok(c.overridePackage(s, &own))
		case s.key == jsonTagKey:
			c.ok(c.nameInJSON(s))
		}
	}
	style.Types = slices.Concat(own, shared)
	if s, err := only(jsonTagsKey, settings); c.ok(err) && s != nil {
		style.JSON, err = jsonStyleOf(*s)
		c.ok(err)
	}
	return style
}

func jsonStyleOf(s setting) (typed.JSONStyle, error) {
	words := strings.Fields(s.before.Text() + " " + s.last.Text())
	style := typed.JSONStyle{Case: typed.JSONCase(words[0]), OmitNull: slices.Equal(words[1:], []string{"omitnull"})}
	switch {
	case !style.Case.IsKnown():
		return style, sqlerr.New(invalidAnnotation, "there is no style %s of JSON tags", words[0]).At(s.Span).
			Suggest("write column, snake, camel, pascal or off")
	case len(words) > 1 && (!style.OmitNull || style.Case == typed.NoTags):
		return style, s.malformed()
	default:
		return style, nil
	}
}

// jsonName matches the names that encoding/json takes from a tag, and the dash that leaves a field out.
var jsonName = regexp.MustCompile(`^[\pL\p{Nd}_$@.:/-]+$`)

func (c *compiler) nameInJSON(s setting) error {
	if !jsonName.MatchString(s.last.Text()) {
		return sqlerr.New(invalidAnnotation, "%s cannot be a name in JSON", s.last.Text()).At(s.last)
	}
	columns, err := c.columnsNamedBy(s)
	for _, column := range columns {
		if earlier := column.table.JSONNames[column.index]; earlier != "" && earlier != s.last.Text() {
			return sqlerr.New(invalidAnnotation, "%s has the name %s in JSON already", column, earlier).At(s.Span)
		}
		column.table.NameInJSON(column.index, s.last.Text())
	}
	return err
}
