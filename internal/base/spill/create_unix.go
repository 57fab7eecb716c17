//go:build !windows

package spill

import (
	"errors"
	"os"
)

func createAndUnlink(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "sqlc-go-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
