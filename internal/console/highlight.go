package console

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
)

// keywords are those worth completing. The parser reserves none, so it has no list.
var keywords = strings.Fields(`
	AGGREGATE ALL ANALYZE AND ANTI ANY ARRAY AS ASC BEGIN BETWEEN BIGINT BINARY BOOLEAN BY CACHE CASCADE CASE CAST CLEAR CLUSTER
	COLUMNS CONDITION CREATE CROSS CUBE CURRENT DATABASE DATABASES DATE DECIMAL DECLARE DEFAULT DESC DESCRIBE DIRECTORY DISTINCT
	DISTRIBUTE DO DOUBLE DROP ELSE ELSEIF END ESCAPE EXCEPT EXECUTE EXISTS EXIT EXPLAIN EXTEND EXTENDED FALSE FILTER FIRST FLOAT
	FOLLOWING FOR FROM FULL FUNCTION FUNCTIONS GLOBAL GROUP GROUPING HANDLER HAVING IF IGNORE ILIKE IMMEDIATE IN INNER INSERT INT
	INTERSECT INTERVAL INTO IS ITERATE JOIN LAST LATERAL LEAVE LEFT LIKE LIMIT LOCATION LOOP MAP NATURAL NOT NULL NULLS OFFSET ON
	OPTIONS OR ORDER OUTER OVER OVERWRITE PARTITION PARTITIONED PIVOT PRECEDING RANGE RECURSIVE REFRESH REPEAT REPLACE RESET
	RETURN RETURNS RIGHT RLIKE ROLLUP ROW ROWS SELECT SEMI SET SETS SHOW SMALLINT SORT SQLEXCEPTION SQLSTATE STRING STRUCT TABLE
	TABLES TABLESAMPLE TEMPORARY THEN TIME TIMESTAMP TIMESTAMP_NTZ TINYINT TRUE TRUNCATE UNBOUNDED UNCACHE UNION UNPIVOT UNTIL USE
	USING VALUES VARIABLE VIEW VIEWS WHEN WHERE WHILE WINDOW WITH WITHIN ZONE`)

func isKeyword(word string) bool { return slices.Contains(keywords, strings.ToUpper(word)) }

// The colours are of the terminal's own palette, which suits its background.
const (
	keywordColour = "\x1b[1;34m"
	stringColour  = "\x1b[32m"
	numberColour  = "\x1b[35m"
	commentColour = "\x1b[2m"
	noColour      = "\x1b[0m"
)

// highlight adds colours to SQL that need not parse.
func highlight(text string) string {
	var out strings.Builder
	paint := func(colour, part string) {
		if colour != "" && strings.TrimSpace(part) != "" {
			part = colour + part + noColour
		}
		out.WriteString(part)
	}
	at := 0
	for t := range parser.Tokens(text) {
		paint(commentColour, text[at:t.Start])
		paint(colourOf(t), t.Text)
		at = t.End()
	}
	paint(commentColour, text[at:])
	return out.String()
}

func colourOf(t parser.Token) string {
	switch {
	case t.Class == parser.Word && isKeyword(t.Text):
		return keywordColour
	case t.Class == parser.Number:
		return numberColour
	case t.Class == parser.Unclosed && t.Text[0] == '/':
		return commentColour
	case t.Class == parser.String, t.Class == parser.Unclosed && t.Text[0] != '`':
		return stringColour
	default:
		return ""
	}
}

// harmless keeps pasted control characters from reaching the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
