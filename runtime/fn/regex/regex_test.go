package regex

import (
	"fmt"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func BenchmarkPatterns(b *testing.B) {
	words := []string{"lamp", "garden", "sofa", "café", "bike", "winter", "sale"}
	urls := make([]string, 1024)
	for i := range urls {
		urls[i] = fmt.Sprintf("https://%s.example.com/%s%d/%s%d?src=%s&page=%d", words[i%3], words[i%7], i*i%997, words[i%5], i*7, words[i*i%7], i%50)
	}
	functions := []struct {
		name string
		call func(cx *fn.Context, s, pattern string) error
	}{
		{"rlike", func(cx *fn.Context, s, pattern string) error { _, err := RLike(cx, s, pattern); return err }},
		{"extract", func(cx *fn.Context, s, pattern string) error { _, err := Extract(cx, s, pattern, 0); return err }},
		{"replace", func(cx *fn.Context, s, pattern string) error { _, err := Replace(cx, s, pattern, "", 1); return err }},
	}
	for _, pattern := range []string{
		`src=([^&]+)`, `(lamp|sofa|bike)[0-9]+/[a-z]+[0-9]{3}[?]`, `^https?://(?:www\.)?([^/]+)/.*$`, `[^0-9]`, `(\w+)=(\d+)$`,
		`\b[a-z]{4}\b`, `(?i)WINTER\d+`, `([a-z]+)(\d+)\?`, `/(.*?)\?`, `[aeiou]{2}`,
	} {
		for _, f := range functions {
			b.Run(f.name+" "+pattern, func(b *testing.B) {
				cx := new(fn.Context)
				for i := 0; b.Loop(); i++ {
					cx.Reset()
					if err := f.call(cx, urls[i%len(urls)], pattern); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
