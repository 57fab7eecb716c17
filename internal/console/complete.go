package console

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

const (
	// patience bounds a completion, which may open files while Ctrl-C is only a key.
	patience = 2 * time.Second
	// fewTables is the most tables that are all opened for their columns, while the statement names none.
	fewTables = 30
)

var (
	beforeTable    = []string{"FROM", "JOIN", "INTO", "OVERWRITE", "TABLE", "VIEW", "DESCRIBE"}
	beforeDatabase = []string{"USE", "DATABASE"}
)

// completer knows what may be typed in a session.
type completer struct {
	session  *engine.Engine
	commands []string
}

// complete returns the start of a word that ends at the cursor, and what that start may become.
func (c completer) complete(ctx context.Context, text string, cursor int) (typed string, choices []string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	before, typed, ok := wordAt(text[:cursor])
	if !ok {
		return "", nil
	}
	bare := func(name string) string { return strings.ToLower(strings.TrimPrefix(name, "`")) }
	choices = slices.DeleteFunc(c.candidates(ctx, before, typed, statementAt(text, cursor)), func(choice string) bool {
		return !strings.HasPrefix(bare(choice), bare(typed))
	})
	// Of two that differ only in case, the first stays: a column before a keyword.
	slices.SortStableFunc(choices, func(a, b string) int { return strings.Compare(bare(a), bare(b)) })
	return typed, slices.CompactFunc(choices, strings.EqualFold)
}

// wordAt returns the word that text ends in and its statement's tokens before that, unless text ends in a string or comment.
func wordAt(text string) (before []parser.Token, typed string, ok bool) {
	const letter = "x" // makes a word even if none has been started
	tokens := statementAt(text+letter, len(text))
	if len(tokens) == 0 {
		return nil, "", false
	}
	last := tokens[len(tokens)-1]
	ok = last.End() > len(text) && (last.Class == parser.Word || last.Text[0] == '`')
	return tokens[:len(tokens)-1], strings.TrimSuffix(last.Text, letter), ok
}

// statementAt returns the tokens between the semicolons around an offset.
func statementAt(text string, offset int) (tokens []parser.Token) {
	for t := range parser.Tokens(text) {
		switch {
		case t.Text != ";":
			tokens = append(tokens, t)
		case t.Start >= offset:
			return tokens
		default:
			tokens = nil
		}
	}
	return tokens
}

func (c completer) candidates(ctx context.Context, before []parser.Token, typed string, statement []parser.Token) []string {
	previous := textAt(before, len(before)-1)
	switch {
	case previous == "." && len(before) == 1:
		return slices.Clone(c.commands)
	case previous == ".":
		return c.members(ctx, textAt(before, len(before)-2), statement)
	case isOneOf(previous, beforeDatabase):
		return show(ctx, c.session, "DATABASES")
	case startsTable(before):
		return slices.Concat(show(ctx, c.session, "TABLES"), suffixed(show(ctx, c.session, "DATABASES"), "."))
	case len(before) == 0:
		return keywordsLike(typed)
	case typed == "":
		return c.columns(ctx, statement)
	}
	functions := slices.DeleteFunc(show(ctx, c.session, "FUNCTIONS"), func(name string) bool { return name[0] == '`' || isKeyword(name) })
	return slices.Concat(c.columns(ctx, statement), keywordsLike(typed), suffixed(functions, "("))
}

// members returns the columns of an alias or a table, or the tables of a database.
func (c completer) members(ctx context.Context, owner string, statement []parser.Token) []string {
	table := owner
	for _, use := range tablesOf(statement) {
		if strings.EqualFold(use.alias, owner) {
			table = use.name
		}
	}
	if columns := show(ctx, c.session, "COLUMNS IN "+table); columns != nil {
		return columns
	}
	return show(ctx, c.session, "TABLES IN "+owner)
}

// columns returns those of the statement's tables or, since a select list is typed before its FROM, of all tables.
func (c completer) columns(ctx context.Context, statement []parser.Token) (columns []string) {
	var tables []string
	for _, use := range tablesOf(statement) {
		tables = append(tables, use.name)
	}
	if tables == nil {
		if tables = show(ctx, c.session, "TABLES"); len(tables) > fewTables {
			return nil
		}
	}
	for _, table := range tables {
		columns = append(columns, show(ctx, c.session, "COLUMNS IN "+table)...)
	}
	return columns
}

// tableUse is a table that a statement seems to read. Without an alias of its own, it goes by its last part.
type tableUse struct{ name, alias string }

func tablesOf(statement []parser.Token) (uses []tableUse) {
	for i, t := range statement {
		if !isName(statement, i) || !startsTable(statement[:i]) {
			continue
		}
		use := tableUse{t.Text, t.Text}
		for ; textAt(statement, i+1) == "." && isName(statement, i+2); i += 2 {
			use = tableUse{use.name + "." + statement[i+2].Text, statement[i+2].Text}
		}
		if strings.EqualFold(textAt(statement, i+1), "AS") {
			i++
		}
		if isName(statement, i+1) && !isKeyword(statement[i+1].Text) {
			use.alias = statement[i+1].Text
		}
		uses = append(uses, use)
	}
	return uses
}

// startsTable reports whether a table's name comes after these tokens: after FROM, say, or after a comma in its list.
func startsTable(before []parser.Token) bool {
	if previous := textAt(before, len(before)-1); previous != "," {
		return isOneOf(previous, beforeTable)
	}
	for _, t := range slices.Backward(before) {
		if t.Text == "(" || isKeyword(t.Text) && !strings.EqualFold(t.Text, "AS") {
			return isOneOf(t.Text, beforeTable)
		}
	}
	return false
}

func textAt(tokens []parser.Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}

func isName(tokens []parser.Token, i int) bool {
	return i < len(tokens) && (tokens[i].Class == parser.Word || tokens[i].Class == parser.Quoted)
}

func isOneOf(word string, words []string) bool { return slices.Contains(words, strings.ToUpper(word)) }

// keywordsLike returns the keywords in the case that the user types them in.
func keywordsLike(typed string) []string {
	words := slices.Clone(keywords)
	if strings.ContainsFunc(typed, unicode.IsLower) {
		for i := range words {
			words[i] = strings.ToLower(words[i])
		}
	}
	return words
}

func suffixed(names []string, suffix string) []string {
	for i := range names {
		names[i] += suffix
	}
	return names
}

// commonStart returns the start of the first choice that all share, in either case.
func commonStart(choices []string) string {
	common := []rune(choices[0])
	for _, choice := range choices[1:] {
		other, n := []rune(choice), 0
		for n < min(len(common), len(other)) && unicode.ToLower(common[n]) == unicode.ToLower(other[n]) {
			n++
		}
		common = common[:n]
	}
	return string(common)
}
