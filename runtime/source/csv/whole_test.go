package csv

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
)

// awkwardValues are legal, but look like notes, units, totals, comments or names.
var awkwardValues = []string{
	"", "", "", "Kim Lee", "Refund 77", "EC1A 1BB", "not yet known", "urn:x:1", "#12", "#ff0000", "B_2", "NO_DATA", "unknown", "absent",
	"m", "s", "(blank)", "<1%", "-", "NA", "ALL", "Total", "Total Care 5", "Summe", "Note: call back", "2019", "2020",
}

// awkwardTable returns a file with a header and rows of one width, and the number of those rows.
func awkwardTable(random *rand.Rand) (text string, rows int) {
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	width := 2 + random.IntN(3)
	names, isNumeric := make([]string, width), make([]bool, width)
	for i := range names {
		names[i], isNumeric[i] = fmt.Sprintf("col%c", 'a'+i), random.IntN(2) == 0
	}
	switch random.IntN(8) {
	case 0:
		names[0] = pick("#", "#id")
	case 1:
		names[width-1] = pick("", "missing", "null", "Na")
	}
	lines := []string{strings.Join(names, ",")}
	rows = 3 + random.IntN(6)
	if random.IntN(40) == 0 {
		rows += sampleRows
	}
	for n := range rows {
		isAwkward := random.IntN(10) == 0 || (n == 0 || n >= rows-2) && random.IntN(2) == 0
		cells := make([]string, width)
		for strings.Join(cells, "") == "" {
			for i := range cells {
				switch {
				case isAwkward && random.IntN(3) > 0:
					cells[i] = pick(awkwardValues...)
				case isNumeric[i]:
					cells[i] = strconv.Itoa(10_000 + random.IntN(9_000)) // none is a sum of others
				default:
					cells[i] = pick("ant", "bee", "sea cow")
				}
			}
		}
		if isAwkward && n > 0 && random.IntN(3) == 0 {
			lines = append(lines, "")
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n") + "\n", rows
}

// keeping finds the choice in an error that keeps every row of a table whose first line is its header.
var keeping = regexp.MustCompile("`skipRows` to '0'|`skipFooter` to '0'|`headerRows` to '1'|`header` to 'true'")

func TestACleanTableIsReadWholeOrRefused(t *testing.T) {
	const tables = 2000
	random, refused := rand.New(rand.NewPCG(20, 1)), 0
	for range tables {
		text, rows := awkwardTable(random)
		var options []string
		got, err := Records(detected(text))
		if err != nil {
			refused++
		}
		for tries := 0; err != nil && tries < 4; tries++ {
			choice := keeping.FindString(err.Error())
			if choice == "" {
				break
			}
			name, setting, _ := strings.Cut(choice, " to ")
			options = append(options, strings.Trim(name, "`"), strings.Trim(setting, "'"))
			got, err = Records(detected(text, options...))
		}
		if err != nil || len(got) != rows {
			t.Errorf("%.300q with %q gave %d rows of %d, %v", text, options, len(got), rows, err)
		}
	}
	if refused > tables/2 {
		t.Errorf("%d of %d tables were refused", refused, tables)
	}
}

func TestLateWordsShowThatAColumnIsText(t *testing.T) {
	text := "sku,n\n" + strings.Repeat("10,1\n", 2*sampleRows) + strings.Repeat("XL 10,1\n", 2*longestFooter) + "XL 11,\n"
	if got, err := Records(detected(text)); err != nil || len(got) != strings.Count(text, "\n")-1 {
		t.Errorf("got %d rows, %v", len(got), err)
	}
}
