// Package script runs the command of TRANSFORM ... USING.
package script

import (
	"bytes"
	"os/exec"
	"runtime"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shownComplaint is how many bytes from the end of a failed command's standard error are quoted.
const shownComplaint = 1000

// Run gives lines to a shell command on its standard input, and returns the lines that it prints.
// With no lines, as in Spark, the command is not run.
//
//sql:func $script(command string, lines array<string>) array<string not null> +volatile
func Run(command string, lines value.List) (value.List, error) {
	if lines.Len() == 0 {
		return "", nil
	}
	var input, output, complaint bytes.Buffer
	for _, line := range lines.All() {
		input.WriteString(string(line.V) + "\n")
	}
	cmd := shell(command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &input, &output, &complaint
	if err := cmd.Run(); err != nil {
		complaint.Next(max(complaint.Len()-shownComplaint, 0))
		return "", sqlerr.Wrap(err, "SCRIPT_FAILED", "the command %q failed, saying %q", command, strings.TrimSpace(complaint.String()))
	}
	var printed []value.Cell
	for line := range strings.Lines(output.String()) {
		printed = append(printed, value.Some(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
	return value.ListOf(printed...), nil
}

func shell(command string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", "/c", command)
	}
	return exec.Command("bash", "-c", command)
}
