// Package docs_test keeps the manual's links and examples true.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = ".."

var (
	// An example is a code block below a comment that names its file, from the module's root.
	example     = regexp.MustCompile("(?s)<!-- from: (\\S+) -->\n```\\w*\n(.*?\n)```")
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("``.*?``|`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	indentation = regexp.MustCompile(`(?m)^\t+`)
)

func pages(t *testing.T) []string {
	var all []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no pages match %s: %v", pattern, err)
		}
		all = append(all, paths...)
	}
	return all
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// wholeLines drops the tabs that indent each line, so that a page can show the body of a function.
// The line end in front keeps a match from starting within a line.
func wholeLines(code string) string {
	return "\n" + indentation.ReplaceAllString(code, "")
}

func TestExamplesArePartOfTheirFiles(t *testing.T) {
	for _, page := range pages(t) {
		text := read(t, page)
		examples := example.FindAllStringSubmatch(text, -1)
		if len(examples) != strings.Count(text, "\n<!-- from:") {
			t.Errorf("%s: a from: comment has no code block right below it", page)
		}
		for _, match := range examples {
			file, code := match[1], match[2]
			source := read(t, filepath.Join(root, file))
			if !strings.Contains(wholeLines(source), wholeLines(code)) {
				t.Errorf("%s shows code that %s does not have:\n%s", page, file, code)
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		name := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	for _, page := range pages(t) {
		prose := codeBlock.ReplaceAllString(read(t, page), "")
		prose = codeSpan.ReplaceAllString(prose, "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			path, anchor := match[1], match[2]
			if strings.Contains(path, "://") {
				continue
			}
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, path)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s links to %s#%s, which is no heading", page, path, anchor)
			}
		}
	}
}
