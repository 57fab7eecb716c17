//go:build !linux && !windows

package spill

import "os"

func create(dir string) (*os.File, error) { return createAndUnlink(dir) }
