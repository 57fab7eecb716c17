package exec

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// These add to the error of a failed cast where in a file its value is.

// longestSearch is how long an error may be held back.
const longestSearch = 2 * time.Second

// subjectOf returns the error if it is about a text that the user may be told the place of.
func (s *scheduler) subjectOf(err error) (fault *sqlerr.Error, text string, address uintptr) {
	fault, ok := err.(*sqlerr.Error) //nolint:errorlint // a wrapper adds words that must not be lost
	if !ok || s.hidesFiles {
		return nil, "", 0
	}
	text, address = fault.Subject()
	return fault, text, address
}

// locate places a value that has come straight from the reader's batch.
func (s *scheduler) locate(reader source.Reader, err error) error {
	fault, text, address := s.subjectOf(err)
	if text == "" {
		return err
	}
	if place := source.Locate(reader, text, address); place != "" {
		return placed(fault, "; it is at "+place)
	}
	return err
}

// search places a value that has been copied since it was read, as by a join or a sort. It cannot tell two equal texts apart.
func (s *scheduler) search(ctx context.Context, err error) error {
	fault, text, _ := s.subjectOf(err)
	if text == "" || s.sinkFailed {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longestSearch)
	defer cancel()
	for _, pipeline := range s.Program.Pipelines {
		scan, isScan := pipeline.Source.(program.Scan)
		if !isScan {
			continue
		}
		if table, ok := s.tables[scan.Table].(source.Searcher); ok {
			request := source.Request{Columns: scan.Columns, Zone: s.storageZone, Defaults: scan.Defaults}
			if place := table.Search(ctx, request, text); place != "" {
				return placed(fault, "; such a value is at "+place)
			}
		}
	}
	return err
}

func placed(fault *sqlerr.Error, words string) error {
	fault = fault.About("")
	fault.Message += words
	return fault
}
