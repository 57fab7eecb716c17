package fuzz

import (
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/host/standalone"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// FuzzTextStaysText checks that whatever a literal, a name, a comment or a path holds, a program has the same syntax:
// only what is inside its strings and comments, and the spelling of its own variables, may change.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		`"); panic("`, "`+x+`", "*/ func init() {} /*", "\n//go:linkname a b", "\nline x.go:1", "+build ignore", "\r\u2028\ufeff\x00",
		"b", "kernel", "err", "func", "nil", "string", "%s{{.}}\\",
	} {
		f.Add(seed, seed, seed, seed)
	}
	want := shape(f, programWith(f, "text", "name", "comment", "path"))
	f.Fuzz(func(t *testing.T, literal, name, comment, path string) {
		// A long literal moves out of its kernel, an empty field is left out, and ${ starts a variable.
		all := literal + " " + name + " " + comment
		if len(literal) > 100 || name == "" || path == "" || !utf8.ValidString(all) || strings.Contains(all, "${") {
			t.Skip()
		}
		program := programWith(t, literal, name, comment, path)
		if got := shape(t, program); !slices.Equal(got, want) {
			t.Errorf("the program has other syntax:\n%s", program)
		}
	})
}

func programWith(t testing.TB, literal, name, comment, path string) []byte {
	var lowered *pipeline.Query
	session := engine.New(engine.Options{
		Backend: backend.Interpret, Zone: time.UTC, Debug: compile.Debug{InlineLiterals: true, OnLower: func(q *pipeline.Query) { lowered = q }},
	})
	schema := []types.Field{{Name: name, Type: types.String, Nullable: true}}
	if err := session.Session.Register("t", source.Memory(schema, vector.TableOf(schema))); err != nil {
		t.Fatal(err)
	}
	sql := strings.NewReplacer(
		"NAME", "`"+strings.ReplaceAll(name, "`", "``")+"`",
		"LITERAL", "'x"+strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(literal)+"'",
		"COMMENT", strings.NewReplacer("\n", "\n--", "\r", "\r--").Replace(comment),
	).Replace("SELECT max(int(NAME)) AS NAME, min(struct(NAME)) -- COMMENT.\nFROM t AS NAME WHERE reverse(NAME) > LITERAL")
	result, err := session.Run(t.Context(), parser.Whole(&sqlerr.Source{Name: path, Text: sql}), command.Params{})
	if err == nil {
		err = result.Each(t.Context(), func([]*vector.Vector, []vector.Row) error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	tables := make([]standalone.Table, 1)
	tables[0].Address = source.Address{Format: "parquet", Definition: source.Definition{Path: path, Schema: schema}}
	program, err := golang.Main(golang.Script{Queries: []golang.MainQuery{{Query: lowered, Tables: tables}}})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// shape returns the nodes of a program's syntax, whatever its line breaks. Names are numbered within each function,
// so that one which captures another shows.
func shape(t testing.TB, program []byte) (nodes []string) {
	file, err := goparser.ParseFile(token.NewFileSet(), "", program, goparser.ParseComments|goparser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if text := comment.Text; !strings.HasPrefix(text, "// ") && !strings.HasPrefix(text, "/* ") || strings.HasPrefix(text, "// +build") {
				t.Errorf("%q may be a directive", text)
			}
		}
	}
	numbers := map[string]int{}
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.DeclStmt, *ast.GenDecl: // how many constants share one depends on the lengths of their names
		case *ast.ValueSpec:
			for i, name := range node.Names {
				visit(name)
				if i < len(node.Values) {
					ast.Inspect(node.Values[i], visit)
				}
			}
			return false
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			nodes = append(nodes, node.Sel.Name)
			return false
		case *ast.Ident:
			if numbers[node.Name] == 0 {
				numbers[node.Name] = len(numbers) + 1
			}
			nodes = append(nodes, fmt.Sprint(numbers[node.Name]))
		case *ast.FuncType:
			clear(numbers)
			nodes = append(nodes, "func")
		default:
			if isText(node) {
				nodes = append(nodes, "text")
				return false
			}
			nodes = append(nodes, fmt.Sprintf("%T", node))
		}
		return true
	}
	ast.Inspect(file, visit)
	return nodes
}

// isText reports whether a node is a string literal, or a sum of them.
func isText(node ast.Node) bool {
	if sum, ok := node.(*ast.BinaryExpr); ok {
		return sum.Op == token.ADD && isText(sum.X) && isText(sum.Y)
	}
	literal, ok := node.(*ast.BasicLit)
	return ok && literal.Kind == token.STRING
}
