package csv

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// A footer is judged by whoever reads a file's last block, since only there is it known where the last records start.

const (
	longestFooter = 12   // rows
	footerRowSize = 4096 // bytes that are held back for each row of the option skipFooter
	// mostSummed is the size of the largest table whose totals are checked. A file of ours that is larger is marked.
	mostSummed = 512 << 10
)

// bodyShape is what the first rows of data show, with which the last are compared.
type bodyShape struct {
	// figuresFrom and wordsFrom have the offset of the first row with a figure, and with a word, in each column.
	figuresFrom, wordsFrom []int64
	// doubleSpaced says that an empty row sets no row apart, since one follows each.
	doubleSpaced bool
}

func shapeOf(body []row, width int) *bodyShape {
	never := []int64{math.MaxInt64}
	shape := &bodyShape{figuresFrom: slices.Repeat(never, width), wordsFrom: slices.Repeat(never, width)}
	shape.doubleSpaced = len(body) > 1 && body[0].afterGap && body[1].afterGap
	for _, r := range slices.Backward(body) {
		for i, kind := range r.kinds[:min(width, len(r.kinds))] {
			if kind.IsTyped() {
				shape.figuresFrom[i] = int64(r.start)
			} else if kind == csvfmt.Word {
				shape.wordsFrom[i] = int64(r.start)
			}
		}
	}
	return shape
}

// withoutFooter returns the text of the last block of a file, up to its footer.
func (t *table) withoutFooter(f *file, block textfile.Block) (string, error) {
	whole := block.Offset == f.Start
	if t.skipFooter > 0 {
		starts := f.lastStarts(block.Text, 0, t.skipFooter)
		if len(starts) < t.skipFooter && !whole {
			return "", block.Malformed(0, fmt.Errorf("the rows that `skipFooter` leaves out are longer than %d bytes each", footerRowSize))
		}
		return block.Text[:append(starts, 0)[0]], nil
	}
	if f.body == nil {
		return block.Text, nil
	}
	end, unsure := f.footerStart(block)
	if unsure != nil {
		return "", t.errAmbiguous(block.Place(unsure.at), unsure)
	}
	return block.Text[:end], nil
}

// lastStarts returns the offsets of the last n records of text that start at or after the line at pos.
func (f *file) lastStarts(text string, pos, n int) (starts []int) {
	var c cutter
	c.reset(f.dialect, text)
	for pos = c.skipToRecord(pos); pos < len(text); pos = c.skipToRecord(pos) {
		starts = append(starts, pos)
		c.bounds = c.bounds[:0]
		pos, _, _ = c.record(pos)
	}
	return starts[max(len(starts)-n, 0):]
}

// footerJudge tells notes and totals from the last rows of data.
type footerJudge struct {
	*file
	block textfile.Block
	// whole says that the block holds all the rows of the table.
	whole bool
	// reach is the offset of the first record that is near enough to the end.
	reach int
	// first is the row at which the footer is supposed to start.
	first row
}

// footerStart returns the offset in the file's last block at which the data ends.
func (f *file) footerStart(block textfile.Block) (int, *doubt) {
	text := block.Text
	j := footerJudge{file: f, block: block, whole: block.Offset == f.Start && len(text) <= mostSummed}
	if len(text) > csvfmt.FooterReach {
		recordEnd := f.framing()
		if recordEnd == nil {
			recordEnd = textfile.LineEnd
		}
		j.reach = recordEnd(text, len(text)-csvfmt.FooterReach)
		if j.reach < 0 {
			return len(text), nil
		}
	}
	starts := j.lastStarts(text, j.reach, longestFooter+1)
	if len(starts) == 0 {
		return len(text), nil
	}
	rows := slices.Collect(j.rows(text, starts[0]))
	rows = slices.DeleteFunc(rows, func(r row) bool { return j.repeatsHeader(text[r.start:r.end]) })
	for i := 1; i < len(rows); i++ {
		j.first = rows[i]
		if isFooter, cause := j.judge(rows[i:]); cause != "" {
			return 0, doubtAbout(j.first, cause, withCount("skipFooter", len(rows)-i), withCount("skipFooter", 0))
		} else if isFooter {
			return j.first.start, nil
		}
	}
	return len(text), nil
}

// judge reports whether all the rows are notes or totals. If they may be, it returns why that is not sure.
func (j *footerJudge) judge(rows []row) (isFooter bool, cause string) {
	apart := false
	for i, r := range rows {
		apart = apart || r.afterGap && !j.body.doubleSpaced
		if r.malformed {
			return false, ""
		}
		switch isTotal, sure := j.isTotal(r); {
		case isTotal && sure, !isTotal && j.isNote(r, apart):
		case isTotal:
			cause = "this row could be a footer of totals, or data"
		case r.filled() == 1 && csvfmt.NoteLabel().MatchString(r.cells[0]):
			cause = "this row could be a footer of notes, or data"
		case i == 0 && apart && r.kinds[0] == csvfmt.Word && j.isMisfit(r):
			return false, "this row is unlike those above the empty row, so it could start a footer or another table"
		default:
			return false, ""
		}
	}
	return true, cause
}

// isTypedColumn reports whether a column has had figures and no word above the footer.
func (j *footerJudge) isTypedColumn(column int) bool {
	at := j.block.Offset + int64(j.first.start)
	return column < len(j.header) && j.body.figuresFrom[column] < at && j.body.wordsFrom[column] >= at
}

func (j *footerJudge) hasOtherWidth(r row) bool {
	return len(r.cells) < j.required || r.extent() > len(j.header)
}

// isMisfit reports whether a row has another width than the table, or a word in a column of figures.
func (j *footerJudge) isMisfit(r row) bool {
	for i, kind := range r.kinds {
		if kind == csvfmt.Word && j.isTypedColumn(i) {
			return true
		}
	}
	return j.hasOtherWidth(r)
}

// rowCount matches the last line of what psql and sqlcmd print.
var rowCount = textfmt.LazyRegexp(`^\(\d+ rows?( affected)?\)$`)

// isNote reports whether a row is a remark. One that could be the start of a record that was cut off is not.
func (j *footerJudge) isNote(r row, apart bool) bool {
	text := r.cells[0]
	switch {
	case r.kinds[0] != csvfmt.Word:
		return false
	case r.isComment() && j.isMisfit(r) && !r.hasTyped():
		return true
	case r.filled() > 1:
		return apart && (j.isTypedColumn(0) && r.filled() == 2 && isProse(text) || j.isMisfit(r) && !r.hasTyped() && isProse(text) && isSpacedOut(r) ||
			j.isTypedColumn(0) && r.filled() == 2 && j.hasOtherWidth(r))
	case apart:
		return j.isMisfit(r) || isProse(text)
	default:
		return j.isTypedColumn(0) && isProse(text) || j.hasOtherWidth(r) && (rowCount().MatchString(text) || csvfmt.NoteLabel().MatchString(text))
	}
}

// isTotal reports whether a row may hold totals.
// That is sure if its label is no value of its column, or says nothing but "total" and its figures add up.
func (j *footerJudge) isTotal(r row) (isTotal, sure bool) {
	if r.count(csvfmt.Number) == 0 {
		return false, false
	}
	column := slices.IndexFunc(r.kinds, func(k csvfmt.CellKind) bool { return k != csvfmt.Blank })
	label := r.cells[column]
	if !csvfmt.TotalPhrase().MatchString(label) {
		isUnlabelled := r.cells[0] == "" && !r.quoted[0] && r.kinds[column] == csvfmt.Number && r.count(csvfmt.Word) == 0
		isMislabelled := r.kinds[column] == csvfmt.Word && j.isTypedColumn(column)
		return (isUnlabelled || isMislabelled) && j.addsUp(r, 2), false
	}
	same, others := j.labelsAbove(column, label)
	switch {
	case same:
		return false, false // a category, as in tables of statistics
	case j.isTypedColumn(column):
		return true, !others
	case j.addsUp(r, 1):
		return true, !others && csvfmt.TotalLabel().MatchString(label)
	default:
		return csvfmt.TotalLabel().MatchString(label) || !j.whole && j.outweighs(r), false
	}
}

// above yields the rows before the footer: all of them, or those within reach.
func (j *footerJudge) above(yield func(row) bool) {
	from := j.reach
	if j.whole {
		from = 0
	}
	j.rows(j.block.Text[:j.first.start], from)(yield)
}

// labelsAbove reports whether a column has the same label of totals above the footer, and whether it has others, as subtotals do.
func (j *footerJudge) labelsAbove(column int, label string) (same, others bool) {
	for r := range j.above {
		if column < len(r.cells) && csvfmt.TotalPhrase().MatchString(r.cells[column]) {
			same = same || r.cells[column] == label
			others = true
		}
	}
	return same, others
}

// addsUp reports whether some number of a row is the sum of at least that many above it.
func (j *footerJudge) addsUp(total row, fewest int) bool {
	return j.whole && j.compares(total, fewest, func(stated, sum float64) bool {
		const cent = 0.01 // each figure may have been rounded
		return math.Abs(stated-sum) <= min(cent, math.Abs(stated)/1000)+math.Abs(stated)*1e-12
	})
}

// outweighs reports whether some number of a row is more than the sum of those within reach, as that of all the rows would be.
func (j *footerJudge) outweighs(total row) bool {
	return j.compares(total, 2, func(stated, sum float64) bool { return math.Abs(stated) >= math.Abs(sum) })
}

// compares reports whether a test holds for some number of a row and the sum of at least that many above it.
func (j *footerJudge) compares(total row, fewest int, holds func(stated, sum float64) bool) bool {
	for _, n := range []notation{decimalPoint, decimalComma} {
		sums, addends := make([]float64, len(total.cells)), make([]int, len(total.cells))
		for r := range j.above {
			for i := range min(len(r.cells), len(sums)) {
				if number := n.amountIn(r, i); number != 0 {
					sums[i] += number
					addends[i]++
				}
			}
		}
		for i := range total.cells {
			if stated := n.amountIn(total, i); stated != 0 && addends[i] >= fewest && holds(stated, sums[i]) {
				return true
			}
		}
	}
	return false
}

// amountIn returns the number in a cell of a row, or 0.
func (n notation) amountIn(r row, column int) float64 {
	if r.kinds[column] != csvfmt.Number {
		return 0
	}
	text, ok := n.rewrite(new(value.Arena), plainNumber(strings.Trim(r.cells[column], " $€£¥%")))
	if !ok {
		return 0
	}
	number, _ := strconv.ParseFloat(text, 64)
	return number
}
