package files

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dsnet/compress/bzip2"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var codecsByExtension = map[string]string{"gz": "gzip", "zst": "zstd", "bz2": "bzip2"}

// CodecOf returns the compression that a file's name promises, or "".
func CodecOf(name string) string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if codec, abbreviated := codecsByExtension[extension]; abbreviated {
		return codec
	}
	if slices.Contains(compressions, extension) {
		return extension
	}
	return ""
}

// Compress returns a writer that compresses into w. Closing it ends the stream, and leaves w open.
func Compress(w io.Writer, codec string) (io.WriteCloser, error) {
	switch codec {
	case "gzip":
		return newGzipWriter(w), nil
	case "zstd":
		return newZstdWriter(w)
	case "bzip2":
		return bzip2.NewWriter(w, &bzip2.WriterConfig{Level: bzip2.BestCompression})
	default:
		return nil, sqlerr.New("CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION", "%s cannot be written; gzip, zstd and bzip2 can", codec)
	}
}
