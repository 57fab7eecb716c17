// Package random searches for wrong answers. From a seed it makes tables and well-typed queries that have one right
// answer, runs each query in ways that must agree, and shrinks any on which they do not. docs/contributing/testing.md has the flags.
package random
