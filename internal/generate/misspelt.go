package generate

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// These tell a misspelt setting from prose. It has a word that is nearly a key, and then what that key takes.

var (
	// keyedLine has a word, or "json" and another; a colon, or what may stand for one; and a value.
	keyedLine = regexp.MustCompile(`^((?i:json )?[\pL_-]+)(\s*[:=]\s*|\s+)(\S.*)$`)

	// overrideValue has a column, a parameter or a SQL type, and one more word.
	overrideValue = regexp.MustCompile(`^([^\s(<]+(?:\s*[(<].*[)>])?)\s+(?:\[\])*(\S+)$`)
	columnOfTable = regexp.MustCompile(`^\S+\.\S+$`)
	// declaredGoType is exported. A word in capitals is more likely SQL.
	declaredGoType = regexp.MustCompile(`^([\w./-]+\.\p{Lu}\w*|\p{Lu}\w*\p{Ll}\w*)$`)
	importPath     = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)
)

// keyedComment is a comment that may be an attempt at a setting.
type keyedComment struct {
	key      ir.Span
	hasColon bool
	value    string
}

func keyedCommentOf(line ir.Span) (_ keyedComment, ok bool) {
	match := keyedLine.FindStringSubmatchIndex(line.Text())
	if match == nil {
		return keyedComment{}, false
	}
	separator := strings.TrimSpace(group(line, match, 2).Text())
	return keyedComment{key: group(line, match, 1), hasColon: separator != "", value: group(line, match, 3).Text()}, true
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// isNear allows two edits, which swapping two letters takes.
func (c keyedComment) isNear(key string) bool {
	written := withoutSeparators.Replace(strings.ToLower(c.key.Text()))
	return levenshtein.ComputeDistance(written, withoutSeparators.Replace(key)) <= 2
}

// meantSetting returns the key that the comment was meant to have, or "" if it is prose.
func (c keyedComment) meantSetting() settingKey {
	switch {
	case c.isNear(string(overrideKey)) && c.hasOverrideValue():
		return overrideKey
	case c.isNear(string(modelsKey)) && importPath.MatchString(c.value) && (c.hasColon || strings.Contains(c.value, ".")):
		return modelsKey
	case c.isNear(string(jsonTagKey)), c.isNear(string(jsonTagsKey)):
		return c.meantJSONSetting()
	default:
		return ""
	}
}

func (c keyedComment) hasOverrideValue() bool {
	match := overrideValue.FindStringSubmatch(c.value)
	if match == nil {
		return false
	}
	target, goType := match[1], match[2]
	_, isPredeclared := types.Universe.Lookup(goType).(*types.TypeName)
	isQualified := columnOfTable.MatchString(target) || columnOfTable.MatchString(goType)
	return (isPredeclared || declaredGoType.MatchString(goType)) && (c.hasColon || isQualified)
}

func (c keyedComment) meantJSONSetting() settingKey {
	words := strings.Fields(c.value)
	isStyle := typed.JSONCase(strings.ToLower(words[0])).IsKnown() && (len(words) == 1 || slices.Equal(words[1:], []string{"omitnull"}))
	switch {
	case len(words) == 2 && (columnOfTable.MatchString(words[0]) || words[1] == "-"):
		return jsonTagKey
	case isStyle:
		return jsonTagsKey
	case c.hasColon && strings.ContainsAny(c.key.Text(), "_-") && len(words) <= 2: // prose has no such word
		return jsonTagsKey
	default:
		return ""
	}
}

// misspeltSetting returns an error if a comment that is no setting was meant to be one.
func misspeltSetting(line ir.Span) error {
	comment, ok := keyedCommentOf(line)
	if !ok {
		return nil
	}
	meant := comment.meantSetting()
	if meant == "" {
		return nil
	}
	return sqlerr.New(invalidAnnotation, "this comment looks like a setting, but does not start with %q", meant+":").At(comment.key).
		Suggest("write -- %s: %s, or reword it if it is prose", meant, comment.value)
}

// strayReturns returns an error if a comment that does not choose a query's struct was meant to.
func strayReturns(line ir.Span) error {
	comment, ok := keyedCommentOf(line)
	if !ok || !comment.isNear("returns") || !comment.hasColon || !declaredGoType.MatchString(comment.value) {
		return nil
	}
	return sqlerr.New(invalidAnnotation, "this comment looks like the choice of a struct, but is misspelt or misplaced").At(comment.key).
		Suggest("write -- returns: %s after the query's name, or reword it if it is prose", comment.value)
}
