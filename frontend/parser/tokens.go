package parser

import "iter"

// Class is what a token looks like to an editor, which cannot tell a keyword from a name.
type Class uint8

// The classes of token.
const (
	Word     = Class(wordToken)
	Quoted   = Class(quotedToken)
	String   = Class(stringToken)
	Number   = Class(numberToken)
	Symbol   = Class(symbolToken)
	Unclosed = Class(unclosedToken) // a string, quoted name or comment that runs to the end of the text
)

// Token is a piece of SQL, at a byte offset.
type Token struct {
	Class Class
	Text  string
	Start int
}

// End returns the offset after t.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens yields the tokens of text, which need not parse. What lies between them is spaces and comments.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		l := lexer{text: text}
		for t := l.next(); t.kind != endToken; t = l.next() {
			if !yield(Token{Class(t.kind), text[t.start:t.end], t.start}) {
				return
			}
		}
	}
}
