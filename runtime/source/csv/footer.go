package csv

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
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
	// mayStartWithTotals says that the data starts right below the header, and no option has said so.
	mayStartWithTotals bool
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
	// near returns the records from there on, which are cut only if a row is in question.
	near func() []row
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
	j.near = sync.OnceValue(func() []row { return slices.Collect(j.rows(text, j.reach)) })
	for i := 1; i < len(rows); i++ {
		j.first = rows[i]
		if isFooter, cause := j.judge(rows[i:]); cause != "" {
			count := len(starts) - slices.Index(starts, j.first.start)
			return 0, doubtAbout(j.first, cause, withCount("skipFooter", count), withCount("skipFooter", 0))
		} else if isFooter {
			return j.first.start, j.leadingTotals(j.first.start)
		}
	}
	return len(text), j.leadingTotals(len(text))
}

// likelihood is how well a row fits a reading other than that it is data. Only what is certain is left out in silence.
type likelihood uint8

const (
	unlikely likelihood = iota
	possible
	certain
)

// judge reports whether all the rows are notes or totals. If they may be, it returns why that is not sure.
func (j *footerJudge) judge(rows []row) (isFooter bool, cause string) {
	apart, totals := false, unlikely
	for i, r := range rows {
		apart = apart || r.afterGap && !j.body.doubleSpaced
		if r.malformed {
			return false, ""
		}
		total, note := j.asTotal(r), j.asNote(r, apart)
		totals = max(totals, total)
		switch {
		case total == certain, total == unlikely && note == certain:
		case total == possible:
			cause = cmp.Or(cause, j.whyDoubtful())
		case totals == certain && !startsWithRepeatedLabel(rows), totals == possible && (apart || !r.hasTyped()):
			// Whatever this row is, the totals above it must not be summed in silence.
			return false, cmp.Or(cause, j.whyDoubtful())
		case note == possible:
			cause = cmp.Or(cause, "this row could be a footer of notes, or data")
		case i == 0 && apart && r.kinds[0] == csvfmt.Word && j.isMisfit(r):
			return false, "this row is unlike those above the empty row, so it could start a footer or another table"
		case i > 0 && apart && (cause == "" || j.isMisfit(rows[0])):
			return false, "this row could start a footer or another table, or be data"
		default:
			return false, ""
		}
	}
	return true, cause
}

// startsWithRepeatedLabel reports whether the label of the first row comes again, as that of subtotals does.
func startsWithRepeatedLabel(rows []row) bool {
	column := rows[0].firstFilled()
	return slices.ContainsFunc(rows[1:], func(r row) bool { return column < len(r.cells) && r.cells[column] == rows[0].cells[column] })
}

// isTypedColumn reports whether a column has had figures and no word above the footer, at the start of the file and near its end.
// The rows between are not known, so this alone never shows that a row is no data.
func (j *footerJudge) isTypedColumn(column int) bool {
	at := j.block.Offset + int64(j.first.start)
	if column >= len(j.header) || j.body.figuresFrom[column] >= at || j.body.wordsFrom[column] < at {
		return false
	}
	return !slices.ContainsFunc(j.near(), func(r row) bool {
		return r.start < j.first.start && column < len(r.kinds) && r.kinds[column] == csvfmt.Word && !j.repeatsHeader(j.block.Text[r.start:r.end])
	})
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

// ruleLine matches a line that is drawn below a table.
var ruleLine = textfmt.LazyRegexp(`^[-_=*]{4,}$`)

// asNote judges whether a row is a remark.
func (j *footerJudge) asNote(r row, apart bool) likelihood {
	switch {
	case r.kinds[0] != csvfmt.Word:
		return unlikely
	case !j.hasOtherWidth(r):
		return j.asPaddedNote(r, apart)
	case j.isRaggedNote(r, apart):
		return certain
	case apart:
		return possible
	default:
		return unlikely // a record that was cut off, which the scan reports
	}
}

// isRaggedNote reports whether a row of another width than the table is a remark.
func (j *footerJudge) isRaggedNote(r row, apart bool) bool {
	text := r.cells[0]
	switch {
	case r.isComment() && !r.hasTyped():
		return true
	case r.filled() > 1:
		return apart && (j.isTypedColumn(0) && r.filled() == 2 || !r.hasTyped() && isProse(text) && isSpacedOut(r))
	case rowCount().MatchString(text), ruleLine().MatchString(text), csvfmt.NoteLabel().MatchString(text):
		return true
	case apart:
		return j.isTypedColumn(0) || isPhrase(text)
	default:
		return j.isTypedColumn(0) && isPhrase(text)
	}
}

// asPaddedNote judges a row that is as wide as the table. A spreadsheet saves a note so, but so is every row of data.
func (j *footerJudge) asPaddedNote(r row, apart bool) likelihood {
	text := r.cells[0]
	isAlone, isLabelled := r.filled() == 1, csvfmt.NoteLabel().MatchString(text)
	switch {
	case isAlone && apart && j.isTypedColumn(0) && (isLabelled || isSentence(text)):
		return certain
	case isAlone && isLabelled:
		return possible
	case !r.hasTyped() && (isAlone || isSpacedOut(r)) && (apart && isPhrase(text) || j.isTypedColumn(0) && (isProse(text) || r.isComment())):
		return possible
	default:
		return unlikely
	}
}
