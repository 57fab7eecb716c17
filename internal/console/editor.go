package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// editorSettings override the user's .inputrc.
var editorSettings = map[string]bool{
	"enable-bracketed-paste":  true,
	"convert-meta":            false, // é is a letter
	"echo-control-characters": false, // ^C would overwrite the text at the cursor
	"multiline-column":        false, // it is drawn out of place beside wrapped lines
	"cursor-position-probe":   false, // keys that arrive together with the terminal's answer are lost
}

// makeRoom scrolls if the cursor is on the last rows. The editor needs a free row below the entry, and cannot see to
// that without its probe.
const makeRoom = "\x1bD\x1bD\x1b[2A"

// listedRows is the height of a list of completions.
const listedRows = 6

type editor struct {
	*readline.Shell
	completer completer
	history   history // "" if there is none
	last      string  // the latest entry
}

func newEditor(options Options) *editor {
	e := &editor{
		Shell:     readline.NewShell(inputrc.WithApp("sqlc-go")),
		completer: completer{options.Session, options.Commands},
		history:   history(options.History),
	}
	for name, value := range editorSettings {
		e.Config.Vars[name] = value
	}
	e.Config.Vars["comment-begin"] = `\b\B` // matches nowhere, so that the editor colours nothing itself
	e.Prompt.Primary(func() string { return prompt })
	e.AcceptMultiline = func(text []rune) bool { return isComplete(string(text)) }
	e.SyntaxHighlighter = func(text []rune) string {
		if os.Getenv("NO_COLOR") != "" {
			return harmless(string(text)) + makeRoom
		}
		return highlight(harmless(string(text))) + makeRoom
	}
	e.bindKeys()
	if e.history != "" {
		e.checkHistory(e.history.load(e.History.Current()))
	}
	return e
}

func (e *editor) bindKeys() {
	builtin := e.Keymap.Commands()
	abort := builtin["abort"]
	e.Keymap.Register(map[string]func(){
		"self-insert":      e.insertKey,
		"abort":            func() { e.interrupt(abort) },
		"insert-newline":   func() { e.Cursor().InsertAt('\n') },
		"previous-history": builtin["up-line-or-history"],
		"next-history":     builtin["down-line-or-history"],
	})
	// An outside editor would get the entry, passwords and all, in a file that everyone can read.
	for _, name := range []string{"edit-command-line", "edit-and-execute-command", "vi-edit-command-line", "vi-edit-and-execute-command"} {
		builtin[name] = func() {}
	}
	builtin["insert-comment"] = func() {} // it would insert comment-begin
	for _, keymap := range []string{"emacs", "vi-insert"} {
		e.Config.Binds[keymap]["\x1b\r"] = inputrc.Bind{Action: "insert-newline"}
		e.Config.Binds[keymap]["\x1b[200~"] = inputrc.Bind{Action: "bracketed-paste-begin"}
		e.Config.Binds[keymap]["\t"] = inputrc.Bind{Action: "complete"}
	}
}

// insertKey replaces the editor's own command, which drops combining marks and skips a character after a wide one.
func (e *editor) insertKey() {
	e.History.SkipSave()
	e.Cursor().InsertAt([]rune(strings.ReplaceAll(string(e.Keys.Caller()), "\r\n", "\n"))...)
}

// interrupt drops the entry even if more keys are waiting, when the editor's abort would swallow one and go on.
func (e *editor) interrupt(abort func()) {
	if e.Keys.Empty() {
		abort()
		return
	}
	e.Display.AcceptLine()
	e.History.Accept(false, false, readline.ErrInterrupt)
}

func (e *editor) Read(ctx context.Context) (string, error) {
	e.Keymap.Register(map[string]func(){"complete": func() { e.tab(ctx) }})
	stdin := int(os.Stdin.Fd())
	state, err := term.GetState(stdin)
	if err != nil {
		return "", err
	}
	select {
	case <-ctx.Done():
		const endBracketedPaste = "\x1b[?2004l"
		fmt.Print(endBracketedPaste + "\r\n")
		return "", errors.Join(ctx.Err(), term.Restore(stdin, state))
	case entry := <-inBackground(e.readLine):
		if errors.Is(entry.err, readline.ErrInterrupt) {
			return "", nil
		}
		if entry.err == nil && e.history != "" && entry.text != e.last {
			e.last = entry.text
			e.checkHistory(e.history.add(entry.text))
		}
		return entry.text, entry.err
	}
}

// readLine keeps the session, with its views and cached tables, if the editor fails on some key.
func (e *editor) readLine() (text string, err error) {
	if fault := sqlerr.Guard(func() error { text, err = e.Readline(); return nil }); fault != nil {
		fmt.Fprintf(os.Stderr, "\nThe editor failed, and dropped this entry: %s\n", sqlerr.Printable(fmt.Sprint(fault)))
	}
	return text, err
}

func (e *editor) checkHistory(err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "warning: history is not saved: %s\n", sqlerr.Printable(err.Error()))
		e.history = ""
	}
}

// tab completes as far as the choices agree, and lists them. It is a plain tab as indentation, and when more keys
// are already waiting, which is how a terminal without bracketed paste pastes.
func (e *editor) tab(ctx context.Context) {
	before := string((*e.Line())[:e.Cursor().Pos()])
	if !e.Keys.Empty() || strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) == "" {
		e.Cursor().InsertAt('\t')
		return
	}
	typed, choices := e.completer.complete(ctx, string(*e.Line()), len(before))
	if len(choices) == 0 {
		return
	}
	if common, n := []rune(commonStart(choices)), utf8.RuneCountInString(typed); len(common) >= n {
		e.Cursor().Move(-n)
		e.Line().Cut(e.Cursor().Pos(), e.Cursor().Pos()+n)
		e.Cursor().InsertAt(common...)
	}
	if len(choices) > 1 {
		e.Hint.SetTemporary(list(choices, Width(os.Stderr)-1))
	}
}

// list lays out choices in columns.
func list(choices []string, width int) string {
	const gap = 2
	cells, widest := make([]string, len(choices)), 0
	for i, choice := range choices {
		cells[i] = output.Cut(sqlerr.Printable(choice), width-gap)
		widest = max(widest, uniseg.StringWidth(cells[i])+gap)
	}
	across := max(width/widest, 1)
	var out strings.Builder
	for i, cell := range cells {
		if i > 0 && i%across == 0 {
			out.WriteString("\r\n")
		}
		if i == across*listedRows {
			fmt.Fprintf(&out, "and %d more", len(cells)-i)
			break
		}
		out.WriteString(cell + strings.Repeat(" ", widest-uniseg.StringWidth(cell)))
	}
	return out.String()
}
