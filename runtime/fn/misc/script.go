package misc

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/child"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shownComplaint is how many bytes from the end of a failed command's standard error are quoted.
const shownComplaint = 1000

// RunScript gives lines to a shell command on its standard input, and returns the lines that it prints.
// With no lines, as in Spark, the command is not run.
//
//sql:func $script(command string, lines array<string>) array<string not null> +volatile
func RunScript(cx *fn.Context, command string, lines value.List) (value.List, error) {
	if lines.Len() == 0 {
		return "", nil
	}
	var input bytes.Buffer
	output, complaint := &printout{cx: cx}, &printout{cx: cx}
	for _, line := range lines.All() {
		input.WriteString(string(line.V) + "\n")
	}
	cmd := shell(cmp.Or[context.Context](cx.Warden, context.Background()), command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &input, output, complaint
	child.KillWithChildren(cmd)
	err := cmd.Run()
	cx.Checkpoint()
	switch refusal := cmp.Or(output.err, complaint.err); {
	case refusal != nil:
		return "", refusal
	case err != nil:
		said := bytes.TrimSpace(complaint.text[max(len(complaint.text)-shownComplaint, 0):])
		return "", sqlerr.Wrap(err, "SCRIPT_FAILED", "the command %q failed, saying %q", command, said)
	}
	printed := cx.NewList()
	for line := range strings.Lines(value.View(output.text)) {
		printed.Add(value.Some(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
	return cx.KeepList(&printed), nil
}

// printout is what a command prints, which may not be more than a value holds.
type printout struct {
	cx   *fn.Context
	text []byte
	err  error
}

func (p *printout) Write(more []byte) (int, error) {
	if p.err = sqlerr.Guard(func() error { return p.cx.Admit(len(p.text) + len(more)) }); p.err != nil {
		return 0, p.err
	}
	p.text = append(p.text, more...)
	return len(more), nil
}

func shell(ctx context.Context, command string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, "cmd", "/c", command)
	}
	return exec.CommandContext(ctx, "bash", "-c", command)
}
