package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// The two experiments of "Spark SQL: Relational Data Processing in Spark" (Armbrust et al., SIGMOD 2015), 6.2 and 6.3.

// Pair i is (i * pairStride % pairKeys, i % pairValues), so that neighbours have keys far apart.
const pairKeys, pairStride, pairValues = 100_000, 48_271, 1009

func (l library) averagePairs(ctx context.Context) error {
	s, err := l.open()
	if err != nil {
		return err
	}
	defer s.Close()
	id := sqlcgo.Col("id")
	df := s.Range(0, l.pairs).Select(id.Multiply(pairStride).Mod(pairKeys).As("a"), id.Mod(pairValues).As("b")).GroupBy("a").Avg("b")
	var ours, theirs map[int64]float64
	err = l.race(fmt.Sprintf("groupBy(a).avg(b) over %d pairs", l.pairs), "by hand with maps", func() (err error) {
		ours, err = collectMap[int64, float64](ctx, df)
		return err
	}, func() error {
		theirs = l.averageByHand()
		return nil
	})
	if err == nil && !maps.Equal(ours, theirs) {
		return errors.New("the averages differ")
	}
	return err
}

func (l library) averageByHand() map[int64]float64 {
	type total struct{ sum, count int64 }
	parts := make([]map[int64]*total, l.threads)
	var workers sync.WaitGroup
	for w := range parts {
		workers.Go(func() {
			totals := make(map[int64]*total, pairKeys)
			for i, end := l.pairs*int64(w)/int64(l.threads), l.pairs*int64(w+1)/int64(l.threads); i < end; i++ {
				a := i * pairStride % pairKeys
				t := totals[a]
				if t == nil {
					t = new(total)
					totals[a] = t
				}
				t.sum += i % pairValues
				t.count++
			}
			parts[w] = totals
		})
	}
	workers.Wait()
	merged, averages := map[int64]total{}, map[int64]float64{}
	for _, part := range parts {
		for a, t := range part {
			merged[a] = total{merged[a].sum + t.sum, merged[a].count + t.count}
		}
	}
	for a, t := range merged {
		averages[a] = float64(t.sum) / float64(t.count)
	}
	return averages
}

func collectMap[K comparable, V any](ctx context.Context, df *sqlcgo.DataFrame) (map[K]V, error) {
	rows, err := sqlcgo.Collect[struct {
		Key   K
		Value V
	}](ctx, df.ToDF("key", "value"))
	collected := make(map[K]V, len(rows))
	for _, row := range rows {
		collected[row.Key] = row.Value
	}
	return collected, err
}

type message struct {
	Score int32
	Text  string
}

// makeMessages returns messages of ten words, drawn by Zipf's law from 20,000, with scores from 0 to 9.
func makeMessages(n int64) []message {
	random := rand.New(rand.NewPCG(1, 2))
	dictionary := make([]string, 20_000)
	for i := range dictionary {
		for range 2 + random.IntN(8) {
			dictionary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	rank, messages := rand.NewZipf(random, 1.1, 1, uint64(len(dictionary)-1)), make([]message, n)
	var words [10]string
	for i := range messages {
		for w := range words {
			words[w] = dictionary[rank.Uint64()]
		}
		messages[i] = message{random.Int32N(10), strings.Join(words[:], " ")}
	}
	return messages
}

// countWords keeps nine messages in ten, as the paper does. Both sides run the same filter and the same word count.
func (l library) countWords(ctx context.Context) error {
	s, err := l.open()
	if err != nil {
		return err
	}
	defer s.Close()
	kept, between := sqlcgo.FromSlice(s, makeMessages(l.messages)).Where("score > 0").Select("text"), filepath.Join(l.scratch, "kept")
	count := func(texts *sqlcgo.DataFrame) (map[string]int64, error) {
		return collectMap[string, int64](ctx, sqlcgo.FlatMap(texts, strings.FieldsSeq).GroupBy("value").Count())
	}
	var fused, stepwise map[string]int64
	what := fmt.Sprintf("filter and word count of %d messages", l.messages)
	err = l.race(what, "with a "+l.between+" file between", func() (err error) {
		fused, err = count(kept)
		return err
	}, func() error {
		if err := kept.Write().Mode(sqlcgo.Overwrite).Format(l.between).Save(ctx, between); err != nil {
			return err
		}
		stepwise, err = count(s.Read().Format(l.between).Schema("text STRING").Load(between))
		return err
	})
	if err == nil && !maps.Equal(fused, stepwise) {
		return errors.New("the counts differ")
	}
	return err
}
