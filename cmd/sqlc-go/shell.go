package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/console"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
)

// shell is a session with a person.
type shell struct {
	script
	flags      *queryFlags
	interrupts chan os.Signal

	fit       bool
	rows      func() int      // of a query that are shown while fit is set
	lastQuery *backend.Result // nil before the first
}

// rowsOnScreen leaves room for a line of SQL, the table's header and frame, the count, the time, and the next prompt
// with the two lines that the editor keeps below it.
func rowsOnScreen() int { return max(console.Height(os.Stdout)-10, 5) }

func shellCommand() *cobra.Command {
	flags, history := &queryFlags{scriptFlags: scriptFlags{backend: backend.Auto}}, ""
	cmd := &cobra.Command{
		Use:   "shell [flags]",
		Short: "Type statements at a console",
		Long: `Open a console with editing, history and completion. Type .help there for its commands.
If standard input is not a terminal, run its statements as "sqlc-go query -" does.`,
		Example: `  sqlc-go shell --data ./sales`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !console.IsTerminal(os.Stdin) {
				return flags.run(cmd, []string{"-"})
			}
			if home, err := os.UserHomeDir(); err == nil && !cmd.Flags().Changed("history") {
				history = filepath.Join(home, ".sqlc-go_history")
			}
			flags.Timing = flags.Timing || !cmd.Flags().Changed("timing")
			return runShell(cmd.Context(), flags, history)
		},
	}
	flags.addSession(cmd)
	flags.addRunning(cmd)
	cmd.Flags().StringVar(&history, "history", "", "keep history in `FILE`, or nowhere if that is empty (default: ~/.sqlc-go_history)")
	return cmd
}

func runShell(ctx context.Context, flags *queryFlags, history string) (err error) {
	if flags.Output != "" || flags.Format != "" && output.Named(flags.Format) == nil {
		return cli.Usagef("the console prints text; to write a file, use sqlc-go query")
	}
	s := &shell{flags: flags, interrupts: make(chan os.Signal, 1), fit: console.IsTerminal(os.Stdout), rows: rowsOnScreen}
	given, err := flags.Parameters()
	if err != nil {
		return err
	}
	s.params = paramsOf(given)
	if s.engine, err = flags.session(ctx); err != nil {
		return err
	}
	signal.Reset(os.Interrupt) // from here on, Ctrl-C ends a statement and not the program
	signal.Notify(s.interrupts, os.Interrupt)
	defer s.close(ctx)
	fmt.Fprintln(os.Stderr, "Spark SQL in sqlc-go. End a statement with ; and type .help for help.")
	input := console.NewInput(console.Options{Session: s.engine, Commands: commandNames(), History: history, Interrupts: s.interrupts})
	for err == nil {
		var entry string
		if entry, err = input.Read(ctx); err == nil {
			err = s.runEntry(ctx, entry)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// close does not keep the user waiting for a plugin that is being built.
func (s *shell) close(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	s.engine.Close(ctx)
}

// runEntry reports the errors of statements, and returns only one that ends the console.
func (s *shell) runEntry(ctx context.Context, entry string) error {
	running, release := s.untilInterrupted(ctx)
	defer release()
	pieces, _ := console.Split(entry)
	for i, piece := range pieces {
		err := s.runPiece(running, piece)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errQuit):
			return io.EOF
		case errors.Is(err, cli.ErrOutput):
			return err
		case err != nil && running.Err() != nil:
			fmt.Fprintln(os.Stderr, "\rCancelled.")
		case err != nil:
			cli.Report(err)
		}
		if i+1 < len(pieces) && (running.Err() != nil || err != nil && !s.flags.keepGoing) {
			fmt.Fprintln(os.Stderr, "The rest of the entry did not run.")
			break
		}
	}
	return nil
}

// untilInterrupted returns a context that Ctrl-C cancels.
func (s *shell) untilInterrupted(ctx context.Context) (_ context.Context, release func()) {
	running, cancel := signal.NotifyContext(ctx, os.Interrupt)
	return running, func() {
		cancel()
		select {
		case <-s.interrupts: // it was meant for the statement, not for the next prompt
		default:
		}
	}
}

func (s *shell) runPiece(ctx context.Context, piece console.Piece) error {
	if piece.Command != nil {
		return s.runCommand(ctx, piece)
	}
	for text, err := range s.withSourced(ctx, []ir.Span{piece.Span}) {
		start := time.Now()
		if err == nil {
			err = s.runStatement(ctx, text)
		}
		switch {
		case err == nil:
			s.flags.ReportTime(start)
		case !s.flags.keepGoing || ctx.Err() != nil || errors.Is(err, cli.ErrOutput):
			return err
		default:
			cli.Report(err)
		}
	}
	return nil
}

func (s *shell) runStatement(ctx context.Context, text ir.Span) error {
	return s.flags.WithResults(builtin.Providers, func(results *cli.Results) error {
		return s.runOne(ctx, text, results, func(statement syntax.Statement, result *backend.Result) {
			rows := math.MaxInt // a list of tables or columns is wanted whole
			if is[*syntax.Query](statement) || is[*syntax.Compound](statement) {
				s.lastQuery, rows = result, s.rows()
			}
			if s.fit && results.Format == "table" {
				results.Use(output.Fitted(func() int { return console.Width(os.Stdout) }, rows))
			}
		})
	})
}
