package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

// addChoice defines a flag whose default is what value holds.
func addChoice[T ~string](cmd *cobra.Command, name string, value *T, allowed []T, usage string) {
	cmd.Flags().Var(choice[T]{value, allowed}, name, usage+": "+strings.Join(texts(allowed), ", "))
	completeWith(cmd, name, allowed)
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.allowed, T(word)) {
		return fmt.Errorf("choose from %s", strings.Join(texts(c.allowed), ", "))
	}
	*c.value = T(word)
	return nil
}
