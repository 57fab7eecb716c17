package main

import (
	"context"
	"fmt"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// part is one experiment of a command that has several.
type part struct {
	name string
	run  func(context.Context) error
}

// runParts runs the part of that name, or with "" all, under a CPU profile if that has a file.
func runParts(only, profile string, parts []part) error {
	stop, err := measure.StartProfile(profile)
	if err != nil {
		return err
	}
	defer stop()
	for _, p := range parts {
		if only != "" && only != p.name {
			continue
		}
		if err := p.run(context.Background()); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}
