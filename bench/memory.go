package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/endless"
)

// measureMemory runs each hungry statement in a process of its own. One may end only in an answer or a refusal.
func measureMemory(args []string) error {
	flags := flag.NewFlagSet("memory", flag.ExitOnError)
	engine := flags.String("engine", "interpret", "the engine")
	size := flags.String("memory-limit", "128MiB", "the limit")
	only := flags.String("only", "", "run just the statements whose name has this in it")
	if err := flags.Parse(args); err != nil {
		return err
	}
	limit, err := memory.ParseSize(*size)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sqlc-go-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program, err := buildCommand(scratch)
	if err != nil {
		return err
	}
	fmt.Printf("%-28s %8s %9s  %s\n", "statement", "peak", "to limit", "outcome")
	for _, statement := range endless.Hungry() {
		if !strings.Contains(statement.Name, *only) {
			continue
		}
		command := exec.Command(program, "query", "--engine", *engine, "--threads", "2", "--memory-limit", *size, "--format", "csv", "-e", statement.SQL)
		if command.Dir, err = os.MkdirTemp(scratch, ""); err != nil {
			return err
		}
		peak, outcome, err := runHungry(command)
		if err := errors.Join(err, os.RemoveAll(command.Dir)); err != nil {
			return fmt.Errorf("%s: %w", statement.Name, err)
		}
		fmt.Printf("%-28s %5d MB %9.2f  %s\n", statement.Name, peak/1e6, float64(peak)/float64(limit), outcome)
	}
	return nil
}

func runHungry(command *exec.Cmd) (peak int64, outcome string, _ error) {
	var complaint strings.Builder
	command.Stderr = &complaint
	_, peak, err := measure.Process(command, time.Millisecond)
	switch {
	case err == nil:
		return peak, "answered", nil
	case strings.Contains(complaint.String(), string(memory.Exceeded)):
		return peak, "refused", nil
	}
	return 0, "", fmt.Errorf("%w: %s", err, complaint.String())
}
