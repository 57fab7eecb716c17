package metastore

import (
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/serde"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var typeToken = regexp.MustCompile("`(?:[^`]|``)*`|[<>,:]|[^<>,:(`]+(?:\\([^)]*\\))?")

const maxTypeDepth = 1000

// typeParser holds the tokens that are left of a type as Hive spells it.
type typeParser struct {
	tokens []string
	depth  int
	failed bool
}

func parseType(text string) (*types.Type, error) {
	p := &typeParser{}
	for _, token := range typeToken.FindAllString(text, -1) {
		if token = strings.TrimSpace(token); token != "" {
			p.tokens = append(p.tokens, token)
		}
	}
	t := p.anyType()
	if p.failed || len(p.tokens) > 0 {
		return nil, sparktype.Unsupported(text)
	}
	return t, nil
}

func (p *typeParser) next() (token string) {
	if p.failed = p.failed || len(p.tokens) == 0; !p.failed {
		token, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return token
}

func (p *typeParser) expect(token string) { p.failed = p.next() != token || p.failed }

// after parses the type that follows a token.
func (p *typeParser) after(token string) *types.Type {
	p.expect(token)
	p.depth++
	defer func() { p.depth-- }()
	p.failed = p.failed || p.depth > maxTypeDepth
	return p.anyType()
}

func (p *typeParser) anyType() (t *types.Type) {
	switch name := strings.ToLower(p.next()); name {
	case "array":
		t = types.Array(p.after("<"), true)
	case "map":
		t = types.Map(p.after("<"), p.after(","), true)
	case "struct":
		t = types.Struct()
		for before := "<"; !p.failed && (before == "<" || len(p.tokens) > 0 && p.tokens[0] == ","); before = "," {
			p.expect(before)
			field := p.next()
			if len(field) > 1 && field[0] == '`' {
				field = strings.ReplaceAll(field[1:len(field)-1], "``", "`")
			}
			t.Fields = append(t.Fields, types.Field{Name: field, Type: p.after(":"), Nullable: true})
		}
	default:
		if t = sparktype.Named(strings.ReplaceAll(name, ", ", ",")); t == nil {
			t, p.failed = types.Null, true
		}
		return t
	}
	p.expect(">")
	return t
}

// fitsHive reports whether Hive has the type, and can spell the names of its fields.
func fitsHive(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool {
		for _, field := range t.Fields {
			if !plainName.MatchString(field.Name) {
				return true
			}
		}
		return t.Kind == types.NullKind || !serde.IsHiveKind(t.Kind) || t.Kind == types.StructKind && len(t.Fields) == 0
	})
}
