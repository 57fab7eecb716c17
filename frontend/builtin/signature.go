package builtin

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// signature is the parsed form of what docs/contributing/built-in-functions.md describes.
type signature struct {
	params []parameter
	result *pattern              // nil for a macro, and for ?
	limits map[string][]*pattern // what each type variable may be
}

type parameter struct {
	name                         string
	pattern                      *pattern
	constant, variadic, optional bool
	fallback                     *ir.Literal // the default, if any
}

var parsedSignatures sync.Map

func signatureOfFunction(f *ir.Function) (*signature, error) {
	if f.Exact == nil {
		return signatureOf(f.Signature)
	}
	exactly := func(t *types.Type) *pattern { return &pattern{name: t.String(), exact: t} }
	s := &signature{result: exactly(f.Exact.Result)}
	for i, param := range f.Exact.Params {
		last := i == len(f.Exact.Params)-1
		s.params = append(s.params, parameter{name: param.Name, pattern: exactly(param.Type), variadic: last && f.Go.Variadic})
	}
	return s, nil
}

// signatureOf parses text, once.
func signatureOf(text string) (*signature, error) {
	if parsed, ok := parsedSignatures.Load(text); ok {
		return parsed.(*signature), nil
	}
	p := signatureParser{tokens: signatureToken.FindAllString(text, -1)}
	parsed := p.signature()
	if p.err != nil {
		return nil, fmt.Errorf("signature %s: %w", text, p.err)
	}
	parsedSignatures.Store(text, parsed)
	return parsed, nil
}

var signatureToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|\.\.\.|-?\w[\w.]*|\S`)

// signatureParser keeps its first error, and has no tokens left after it.
type signatureParser struct {
	tokens []string
	err    error
}

func (p *signatureParser) fail(format string, args ...any) {
	if p.err == nil {
		p.tokens, p.err = nil, fmt.Errorf(format, args...)
	}
}

func (p *signatureParser) next() (token string) {
	if len(p.tokens) == 0 {
		p.fail("ends too soon")
		return ""
	}
	token, p.tokens = p.tokens[0], p.tokens[1:]
	return token
}

func (p *signatureParser) accept(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() == token
}

func (p *signatureParser) expect(token string) {
	if got := p.next(); got != token {
		p.fail("has %q for %q", got, token)
	}
}

// list parses items with commas between, up to the closing token.
func (p *signatureParser) list(closing string, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(","); {
		item()
	}
	p.expect(closing)
}

func (p *signatureParser) signature() *signature {
	s := &signature{limits: map[string][]*pattern{}}
	p.expect("(")
	p.list(")", func() { s.params = append(s.params, p.parameter()) })
	if len(p.tokens) > 0 && p.tokens[0] != "where" && !p.accept("?") {
		s.result = p.pattern()
	}
	for p.accept("where") || p.accept(",") {
		variable := p.next()
		for p.expect(":"); len(s.limits[variable]) == 0 || p.accept("|"); {
			s.limits[variable] = append(s.limits[variable], p.pattern())
		}
	}
	if len(p.tokens) > 0 {
		p.fail("has %q after its end", p.tokens[0])
	}
	return s
}

func (p *signatureParser) parameter() parameter {
	param := parameter{name: p.next(), optional: p.accept("?"), constant: p.accept("const"), variadic: p.accept("...")}
	param.pattern = p.pattern()
	if p.accept("=") {
		param.optional, param.fallback = true, p.literal()
	}
	return param
}

func (p *signatureParser) pattern() *pattern {
	pat := &pattern{name: p.next()}
	switch {
	case pat.name == "decimal" && p.accept("("):
		precision, _, scale := p.integer(), p.accept(","), p.integer()
		p.expect(")")
		pat.exact = types.Decimal(precision, scale)
	case p.accept("<"):
		p.list(">", func() { pat.members = append(pat.members, p.member(pat.name == "struct")) })
	case !pat.isVariable() && typeClasses[pat.name].has == nil:
		if pat.exact = plainTypes[pat.name]; pat.exact == nil {
			p.fail("has the unknown type %q", pat.name)
		}
	}
	return pat
}

func (p *signatureParser) member(named bool) (m memberPattern) {
	if named {
		m.field = p.next()
		p.expect(":")
	}
	m.pattern = p.pattern()
	if m.notNull = p.accept("not"); m.notNull {
		p.expect("null")
	}
	return m
}

func (p *signatureParser) integer() int {
	n, err := strconv.Atoi(p.next())
	if err != nil {
		p.fail("%w", err)
	}
	return n
}

var literalEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\n`, "\n", `\t`, "\t", `\0`, "\x00")

func (p *signatureParser) literal() *ir.Literal {
	token := p.next()
	if n, err := strconv.ParseInt(token, 10, 32); err == nil {
		return ir.Int(int32(n))
	}
	if n, err := strconv.ParseInt(strings.TrimSuffix(token, "L"), 10, 64); err == nil {
		return ir.BigInt(n)
	}
	if f, err := strconv.ParseFloat(strings.TrimSuffix(token, "D"), 64); err == nil {
		return ir.Double(f)
	}
	switch word := strings.ToLower(token); {
	case len(token) >= 2 && token[0] == '\'':
		return ir.String(literalEscapes.Replace(token[1 : len(token)-1]))
	case word == "true" || word == "false":
		return ir.Bool(word == "true")
	case word != "null":
		p.fail("has the default %q, which is no literal", token)
	}
	return ir.Null(types.Null)
}
