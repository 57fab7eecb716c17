package cli

import (
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// compressed calls write, and compresses what it writes unless the codec is "".
func (r *Results) compressed(codec string, write func(*Results) error) error {
	if codec == "" {
		return write(r)
	}
	if r.single {
		return Usagef("cannot write %s: the format %s has its own compression, so leave %s off the name", r.name, r.Format, filepath.Ext(r.name))
	}
	compressor, err := files.Compress(r.to, codec)
	if err != nil {
		return r.failure(err)
	}
	r.to = compressor
	if err := write(r); err != nil {
		return err
	}
	return r.failure(compressor.Close())
}
