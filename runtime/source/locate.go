package source

import "context"

// Locator is a Reader whose strings are views of a file's text.
type Locator interface {
	// Locate returns FILE:LINE:COLUMN if text was at that address in the present batch, and otherwise "".
	Locate(text string, address uintptr) string
}

// Locate is [Locator.Locate] for any reader.
func Locate(reader Reader, text string, address uintptr) string {
	if locator, ok := reader.(Locator); ok {
		return locator.Locate(text, address)
	}
	return ""
}

// Searcher is a Table of text files that can be read again to find where a value is.
type Searcher interface {
	// Search returns FILE:LINE:COLUMN for the first string in the requested columns that is text, or else "".
	Search(ctx context.Context, request Request, text string) string
}
