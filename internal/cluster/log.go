package cluster

import (
	"regexp"
	"strings"
)

const tailBytes = 64 << 10

// logTail keeps the end of what Spark prints.
type logTail struct{ text []byte }

func (t *logTail) Write(more []byte) (int, error) {
	if t.text = append(t.text, more...); len(t.text) > 2*tailBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-tailBytes:]...)
	}
	return len(more), nil
}

func (t *logTail) String() string { return string(t.text) }

// complaints match the lines that say what went wrong, the most telling first.
var complaints = []*regexp.Regexp{
	regexp.MustCompile(`(?m)Application has been killed\. Reason: (.+)$`),
	regexp.MustCompile(`(?m)^(?:: |Exception in thread "main" )[\w.$]+: (.+)$`),
	regexp.MustCompile(`(?m)^(?:[\w.]*Error|.* ERROR \w+): (.+)$`),
}

// reason picks one line from a log, or from a stack trace of Java's or Python's.
func reason(log string) string {
	for _, complaint := range complaints {
		if match := complaint.FindStringSubmatch(log); match != nil {
			return strings.TrimSpace(match[1])
		}
	}
	log = strings.TrimSpace(log)
	return log[strings.LastIndexByte(log, '\n')+1:]
}
