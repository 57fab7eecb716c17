package textfile

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Advisor words the options that would settle a fault, in the form in which the table's user gives them.
type Advisor struct {
	// flagTable is [source.Definition.FlagName].
	flagTable string
}

// Advise returns the words that tell the user to set one of the options.
func (a Advisor) Advise(choices ...source.Option) string {
	spelled := make([]string, len(choices))
	for i, choice := range choices {
		spelled[i] = "`" + choice.Name + "` to '" + choice.Value + "'"
		if a.flagTable != "" {
			spelled[i] = "--option " + shellWord(a.flagTable+"."+choice.Name+"="+choice.Value)
		}
	}
	if a.flagTable != "" {
		return "add " + strings.Join(spelled, " or ")
	}
	return "set the option " + strings.Join(spelled, " or ")
}

var plainWord = textfmt.LazyRegexp(`^[\pL\pN_.,:=/+-]+$`)

// shellWord returns text as a POSIX shell takes it for one argument. A column's name may be part of it.
func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
