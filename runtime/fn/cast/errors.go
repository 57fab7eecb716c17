package cast

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const tryHint = "use try_cast to get NULL"

func errMalformed(text string, to *types.Type) error {
	return sqlerr.New("CAST_INVALID_INPUT", "'%s' is not a valid %s", excerpt(text), to.SQL()).About(text).Suggest(tryHint)
}

func errOverflow[T any](v T, to *types.Type) error {
	return sqlerr.New("CAST_OVERFLOW", "%v does not fit %s", v, to.SQL()).Suggest(tryHint)
}

func errOutOfRange(number string, to *types.Type) error {
	return sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "%s does not fit %s", excerpt(number), to.SQL()).About(number).Suggest(tryHint)
}

func errNoCast(from, to *types.Type) error {
	return sqlerr.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "cannot cast %s to %s", from.SQL(), to.SQL())
}

// excerpt cuts a value that would drown its message.
func excerpt(text string) string {
	if start := fmt.Sprintf("%.100s", text); len(start) < len(text) {
		return start + "..."
	}
	return text
}
