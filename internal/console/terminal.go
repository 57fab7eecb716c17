// Package console is the terminal side of sqlc-go: the line editor with its history, completion and colours, and the progress bar.
package console

import (
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// canRedraw reports whether file is a terminal that can move its cursor.
func canRedraw(file *os.File) bool { return IsTerminal(file) && os.Getenv("TERM") != "dumb" }

// Width returns the number of columns that the terminal of file has now.
func Width(file *os.File) int {
	width, _ := size(file)
	return width
}

// Height returns the number of its lines.
func Height(file *os.File) int {
	_, height := size(file)
	return height
}

func size(file *os.File) (width, height int) {
	if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
		return width, height
	}
	return 80, 24
}
