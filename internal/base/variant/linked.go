package variant

import "time"

// Linked is how package gotype, which every program links, converts a variant without bringing in the code for that.
// It is set in the programs that link the parser of JSON, before they start.
var Linked struct {
	ParseJSON  func(text string) (string, error)
	AppendJSON func(buf []byte, packed string, zone *time.Location) ([]byte, error)
}
