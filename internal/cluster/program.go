package cluster

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// program is a binary that has been built.
type program struct {
	path   string
	stages []stageID
	links  []string
}

// stageID is a digest of a stage's Go.
type stageID [sha256.Size]byte

func identify(stages []*pipeline.Query) (ids []stageID, _ error) {
	for _, stage := range stages {
		file := golang.NewFile("", "main")
		file.NoFormat = true
		file.Query("", stage)
		text, err := file.Source()
		ids = append(ids, sha256.Sum256(text))
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func linksOf(sources []source.Address) (links []string) {
	for _, address := range sources {
		links = append(append(links, address.Format), address.Links...)
	}
	return links
}

// find returns the place of each stage, or nil unless the program has all that is asked.
func (p *program) find(stages []stageID, links []string) (places []int) {
	for _, id := range stages {
		places = append(places, slices.Index(p.stages, id))
	}
	if slices.Contains(places, -1) || slices.ContainsFunc(links, func(link string) bool { return !slices.Contains(p.links, link) }) {
		return nil
	}
	return places
}

// programFor returns the path of a binary that has the code, and the place in it of each stage.
func (s *Spark) programFor(ctx context.Context, code coordinator.Code) (path string, places []int, _ error) {
	wanted, err := identify(code.Lowered)
	if err != nil {
		return "", nil, err
	}
	for _, p := range s.programs {
		if places := p.find(wanted, linksOf(code.Sources)); places != nil {
			return p.path, places, nil
		}
	}
	// Parquet is for the tables that later statements create.
	all := coordinator.Code{Sources: []source.Address{{Format: "parquet"}}}
	all.Add(code)
	if s.options.Rehearse != nil {
		all.Add(s.options.Rehearse(ctx))
	}
	p, err := s.build(ctx, all)
	if err != nil {
		return "", nil, err
	}
	s.programs = append(s.programs, p)
	return p.path, p.find(wanted, nil), nil
}

func (s *Spark) build(ctx context.Context, code coordinator.Code) (*program, error) {
	ids, err := identify(code.Lowered)
	if err != nil {
		return nil, err
	}
	p, distinct := &program{links: linksOf(code.Sources)}, coordinator.Code{Sources: code.Sources}
	for i, id := range ids {
		if !slices.Contains(p.stages, id) {
			p.stages, distinct.Lowered = append(p.stages, id), append(distinct.Lowered, code.Lowered[i])
		}
	}
	p.path, err = s.options.Build(ctx, distinct)
	return p, err
}
