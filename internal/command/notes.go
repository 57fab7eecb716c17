package command

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/runtime/fn/misc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// newNotes returns those of something that the statement creates.
func newNotes(s *Statement, object syntax.Object, declared syntax.Notes) (catalog.Notes, error) {
	account, _ := misc.CurrentUser() // a process may have none
	notes := catalog.Notes{Owner: cmp.Or(s.Session.User, account), Created: time.UnixMicro(s.Moment.Now), Properties: map[string]string{}}
	err := setProperties(&notes, object, declared.Properties)
	notes.Comment, notes.Collation = cmp.Or(declared.Comment, notes.Comment), declared.Collation
	return notes, err
}

// commentKey is the property by which Hive sets a comment.
const commentKey = "comment"

// reservedProperties are set by clauses of their own.
var reservedProperties = map[syntax.Object][]string{
	syntax.DatabaseObject: {"location", "owner", "collation"},
	syntax.TableObject:    {"location", "owner", "collation", "provider", "external"},
	syntax.ViewObject:     {"collation", "external"},
}

func setProperties(notes *catalog.Notes, object syntax.Object, properties []syntax.Option) error {
	class := sqlerr.Class("UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY")
	if object == syntax.DatabaseObject {
		class = "UNSUPPORTED_FEATURE.SET_NAMESPACE_PROPERTY"
	}
	for _, property := range properties {
		switch {
		case slices.Contains(reservedProperties[object], strings.ToLower(property.Key)):
			return sqlerr.New(class, "the property '%s' is reserved", property.Key)
		case property.Key == commentKey:
			notes.Comment = property.Value
		default:
			notes.Properties[property.Key] = property.Value
		}
	}
	return nil
}

func alterProperties(ctx context.Context, s *Statement, node *syntax.AlterProperties) error {
	return alterNotes(ctx, s, node.Alteration, func(notes *catalog.Notes) error {
		for _, key := range node.Unset {
			delete(notes.Properties, key)
			if key == commentKey {
				notes.Comment = ""
			}
		}
		return setProperties(notes, node.Object, node.Set)
	})
}

func comment(ctx context.Context, s *Statement, node *syntax.Comment) error {
	return alterNotes(ctx, s, node.Alteration, func(notes *catalog.Notes) error {
		notes.Comment = node.Text
		return nil
	})
}

func setCollation(ctx context.Context, s *Statement, node *syntax.SetCollation) error {
	return alterNotes(ctx, s, node.Alteration, func(notes *catalog.Notes) error {
		notes.Collation = node.Collation
		return nil
	})
}

func alterNotes(ctx context.Context, s *Statement, of syntax.Alteration, edit func(*catalog.Notes) error) error {
	switch of.Object {
	case syntax.DatabaseObject:
		return alterDatabase(ctx, s, of.Name, func(about *catalog.Database) error { return edit(&about.Notes) })
	case syntax.ViewObject:
		return alterView(ctx, s, of.Name, func(view *catalog.View) error { return edit(&view.Notes) })
	default:
		return alterTable(ctx, s, of.Name, func(d *catalog.Definition, notes *catalog.TableNotes) error {
			before := readingProperties(notes.Notes)
			if err := edit(&notes.Notes); err != nil {
				return err
			}
			if maps.Equal(before, readingProperties(notes.Notes)) {
				return nil
			}
			return requireToWiden(s, d)
		})
	}
}

// readingProperties returns those that say how files are read. Another delimiter, for one, shows fields that no column has.
func readingProperties(notes catalog.Notes) map[string]string {
	properties := notes.Clone().Properties
	maps.DeleteFunc(properties, func(name, _ string) bool { return !hive.Matters(name) })
	return properties
}

// secretText and secretOption are Spark's patterns for what it does not show.
var (
	secretText   = regexp.MustCompile(`(?i)secret|password|token|access[.]?key`)
	secretOption = regexp.MustCompile(`(?i)url`)
)

// redacted returns the value of a property or an option as it may be shown.
func redacted(key, value string) string {
	if secretText.MatchString(key) || secretText.MatchString(value) || secretOption.MatchString(key) {
		return "*********(redacted)"
	}
	return value
}
