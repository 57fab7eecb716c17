package csv

import (
	"math/rand/v2"
	"testing"
)

func TestNoFigureStartsAsAnIdentifier(t *testing.T) {
	parts := []string{"1", "12", "2026", "e", "a", "f", "-", "/", ".", " ", ":", "T", "jan", "Dec", "inf"}
	random := rand.New(rand.NewPCG(1, 2))
	var figures, identifiers int
	for range 100_000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		switch isFigure, isIdentifier := figure().MatchString(text), startsAsIdentifier(text); {
		case isFigure && isIdentifier:
			t.Fatalf("%q is both", text)
		case isFigure:
			figures++
		case isIdentifier:
			identifiers++
		}
	}
	if min(figures, identifiers) < 1000 {
		t.Errorf("there were only %d figures and %d identifiers", figures, identifiers)
	}
}

func TestNoPlainWordMisleads(t *testing.T) {
	words := 0
	for _, text := range allTexts(3, "a", "Z", "{", "@", "1", " ", "\u00a0", "\uFEFF", "é", "true", "NaN", "Inf", "inity", "May 5", " 2024") {
		if !isPlainWord(text) {
			continue
		}
		words++
		if isPaddedOrFigure(text) {
			t.Errorf("%q is taken for a plain word", text)
		}
	}
	if words < 500 {
		t.Errorf("there were only %d words", words)
	}
}
