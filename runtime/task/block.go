package task

import (
	"bytes"
	"encoding/binary"

	"github.com/klauspost/compress/s2"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// origin starts a block. Blocks arrive in any order, and are read in that of their origins.
type origin struct{ Step, Task, Serial uint32 }

func encode(from origin, rows *vector.Table) ([]byte, error) {
	plain, err := rows.AppendBinary(nil)
	if err != nil {
		return nil, err
	}
	if s2.MaxEncodedLen(len(plain)) < 0 {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "rows of more than 4 GiB cannot be sent to another machine")
	}
	head, err := binary.Append(nil, binary.LittleEndian, from)
	return append(head, s2.Encode(nil, plain)...), err
}

func originOf(block []byte) (from origin, err error) {
	return from, damaged(binary.Read(bytes.NewReader(block), binary.LittleEndian, &from))
}

// Decode replaces the rows of a table by those of a block.
func Decode(block []byte, rows *vector.Table) error {
	plain, err := s2.Decode(nil, block[min(binary.Size(origin{}), len(block)):])
	if err != nil {
		return damaged(err)
	}
	return damaged(rows.UnmarshalBinary(plain))
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.Wrap(err, sqlerr.Internal, "a block of rows was damaged on its way between tasks")
}
