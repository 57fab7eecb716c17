package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/console"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// dotCommand is a command of the console.
type dotCommand struct {
	name, argument, help string
	run                  func(s *shell, ctx context.Context, argument string) error
}

var (
	errQuit     = errors.New("the user has left")
	errArgument = errors.New("the command takes no such argument")
)

func dotCommands() []dotCommand {
	return []dotCommand{
		{"tables", "", "List the tables and views", (*shell).listTables},
		{"plan", "[analyzed|optimized]", "Show the last query's plan", (*shell).showPlan},
		{"go", "", "Show the last query's Go source", (*shell).showGo},
		{"rows", "N", "Show the first N rows of a query", (*shell).setRows},
		{"fit", "on|off", "Cut tables to fit the terminal, or don't", (*shell).setFit},
		{"format", strings.Join(output.Names(), "|"), "Print results in this format", (*shell).setFormat},
		{"timing", "on|off", "Print each statement's time", (*shell).setTiming},
		{"help", "", "Show this", (*shell).help},
		{"quit", "", "Leave, as do exit and Ctrl-D", func(*shell, context.Context, string) error { return errQuit }},
	}
}

func commandNames() (names []string) {
	for _, command := range dotCommands() {
		names = append(names, command.name)
	}
	return names
}

func (c dotCommand) usage() string { return strings.TrimSpace("." + c.name + " " + c.argument) }

func (s *shell) runCommand(ctx context.Context, piece console.Piece) error {
	name, argument := piece.Command[0], strings.Join(piece.Command[1:], " ")
	if name == "exit" {
		name = "quit"
	}
	at := slices.Index(commandNames(), name)
	if at < 0 {
		return sqlerr.New("PARSE_SYNTAX_ERROR", "the console has no such command").At(piece.Span).Suggest("try .help")
	}
	command, err := dotCommands()[at], errArgument
	if command.argument != "" || argument == "" {
		err = command.run(s, ctx, argument)
	}
	if errors.Is(err, errArgument) {
		return sqlerr.New("PARSE_SYNTAX_ERROR", "the command is written %s", command.usage()).At(piece.Span)
	}
	return err
}

func (s *shell) listTables(ctx context.Context, _ string) error {
	return s.runStatement(ctx, parser.Whole(&sqlerr.Source{Name: ".tables", Text: "SHOW TABLES"}))
}

func (s *shell) showGo(ctx context.Context, _ string) error {
	return s.showPlan(ctx, string(compile.GoSource))
}

func (s *shell) showPlan(ctx context.Context, argument string) error {
	stage := compile.Stage(argument)
	switch {
	case stage == "":
		stage = compile.Physical
	case !slices.Contains(compile.Stages, stage):
		return errArgument
	}
	if s.lastQuery == nil {
		return s.print("No query has run yet.\n")
	}
	text, err := s.lastQuery.Explain(ctx, stage)
	if err != nil {
		return err
	}
	return s.print(text)
}

func (s *shell) print(text string) error {
	return s.flags.WithResults(builtin.Providers, func(results *cli.Results) error { return results.PrintText(text) })
}

func (s *shell) setRows(_ context.Context, argument string) error {
	rows, err := strconv.Atoi(argument)
	if err != nil || rows < 0 {
		return errArgument
	}
	s.rows = func() int { return rows }
	return nil
}

func (s *shell) setFormat(_ context.Context, name string) error {
	if output.Named(name) == nil {
		return errArgument
	}
	s.flags.Format = name
	return nil
}

func (s *shell) setFit(_ context.Context, word string) error    { return turn(&s.fit, word) }
func (s *shell) setTiming(_ context.Context, word string) error { return turn(&s.flags.Timing, word) }

func turn(setting *bool, word string) error {
	if word != "on" && word != "off" {
		return errArgument
	}
	*setting = word == "on"
	return nil
}

func (s *shell) help(context.Context, string) error {
	var text strings.Builder
	for _, command := range dotCommands() {
		fmt.Fprintf(&text, "%-33s %s\n", command.usage(), command.help)
	}
	return s.print(text.String() + `
Enter runs what ends in a semicolon, and otherwise starts a line, as Alt-Enter
always does. Tab completes. Up and Down move through lines and history, and
Ctrl-R searches it. Ctrl-C cancels the running query, or drops what you typed.
To run the statements of a file, type source FILE;
`)
}
