//go:build !amd64 || purego

package sieve

import (
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func inRangeFast[T value.Integer](*Kept, []T, int64, uint64) (n, done int) { return 0, 0 }

func inBitmapFast[T value.Integer](*Kept, []T, int64, []uint64) (n, done int) { return 0, 0 }

func keepRangeFast(_, _ []byte, _ int, _, _ uint64) bool { return false }

func keepBitmapFast(_, _ []byte, _ int, _ int64, _ []uint64) bool { return false }

func listBitsFast([]uint16, []byte, int) bool { return false }

func mayContainFast(*Kept, *[vector.Size]string, []vector.Row, string) (n, done int) { return 0, 0 }
