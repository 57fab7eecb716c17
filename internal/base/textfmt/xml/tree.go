// Package xml turns XML into SQL values and back, by Spark's rules.
//
// It reads with encoding/xml, which fetches nothing and knows only the five entities that XML predefines.
package xml

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxDepth is how deep elements may nest, which bounds each recursion over a tree.
const maxDepth = 1000

// Space is the characters that XML takes for white space.
const Space = " \t\r\n"

// Kind is the sort of a node.
type Kind uint8

// The kinds.
const (
	Document Kind = iota
	Element
	Attribute
	Text
	Comment
	Instruction
)

// Node is a node of a [Tree], which refers to others by their index.
type Node struct {
	Kind Kind
	// Name is as it was written, with any prefix.
	Name, Text string
	// Previous is the sibling before it, or 0. End is the first node after all that it holds.
	Parent, Previous, End int32
}

// LocalName returns the name without its prefix.
func (n *Node) LocalName() string { return n.Name[strings.IndexByte(n.Name, ':')+1:] }

func (n *Node) isBlank() bool { return n.Kind == Text && strings.Trim(n.Text, Space) == "" }

// Tree is a parsed text, whose memory the next one reuses.
type Tree struct {
	// Nodes are in the order of the text: the document first, and an element's attributes before its children.
	Nodes []Node

	whole   bool
	open    []openNode
	pending []byte // text that more may join
	names   []string
	source  strings.Reader
}

type openNode struct{ node, lastChild int32 }

// recordRoot is the element of a tree that [Tree.ParseRecord] made.
const recordRoot = 1

// ParseRecord reads the first element of text, without comments and instructions. As in Spark, what follows is not looked at.
func (t *Tree) ParseRecord(cx *fn.Context, text string) error {
	t.whole = false
	return t.parse(cx, text)
}

// ParseDocument reads all of text as XPath sees it: declarations of namespaces are no attributes.
// Attributes are in the order of their names, as in Spark.
func (t *Tree) ParseDocument(cx *fn.Context, text string) error {
	t.whole = true
	return t.parse(cx, text)
}

// withoutDeclaration drops <?xml ... ?>, since the text has been decoded, whatever that says.
func withoutDeclaration(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	if rest, ok := strings.CutPrefix(text, "<?xml"); ok && strings.IndexAny(rest, Space) == 0 {
		if _, after, isClosed := strings.Cut(rest, "?>"); isClosed {
			return after
		}
	}
	return text
}

func (t *Tree) parse(cx *fn.Context, text string) error {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	text = withoutDeclaration(text)
	t.Nodes = append(t.Nodes[:0], Node{Kind: Document})
	t.open = append(t.open[:0], openNode{})
	t.pending = t.pending[:0]
	t.source.Reset(text)
	decoder := xml.NewDecoder(&t.source)
	hasRoot := false
	for turn := 1; t.whole || !hasRoot || len(t.open) > 1; turn++ {
		cx.Progress(turn)
		start := decoder.InputOffset()
		token, err := decoder.RawToken() // which keeps prefixes as they are
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errors.New(syntax.Msg)
		}
		if err != nil {
			return err
		}
		if _, ok := token.(xml.StartElement); ok && len(t.open) == 1 {
			if hasRoot {
				return errors.New("there is more than one outermost element")
			}
			hasRoot = true
		}
		if err := t.take(cx, token, text[start:decoder.InputOffset()]); err != nil {
			return err
		}
	}
	t.Nodes[0].End = int32(len(t.Nodes))
	switch {
	case len(t.open) > 1:
		return fmt.Errorf("<%s> is not closed", t.innermost().Name)
	case !hasRoot:
		return errors.New("there is no element")
	default:
		return nil
	}
}

func (t *Tree) innermost() *Node { return &t.Nodes[t.open[len(t.open)-1].node] }

// take adds a token, whose text is raw.
func (t *Tree) take(cx *fn.Context, token xml.Token, raw string) error {
	switch token := token.(type) {
	case xml.StartElement:
		return t.start(cx, token, raw)
	case xml.EndElement:
		return t.end(cx, qualified(token.Name))
	case xml.CharData:
		if len(t.open) > 1 {
			t.pending = append(t.pending, token...)
		} else if strings.Trim(raw, Space) != "" {
			return errors.New("there is text outside the outermost element")
		}
	case xml.Comment:
		if t.whole {
			t.addChild(cx, Node{Kind: Comment, Text: string(token)})
		}
	case xml.ProcInst:
		if token.Target == "xml" {
			return errors.New("the XML declaration is not at the very start")
		}
		if t.whole {
			t.addChild(cx, Node{Kind: Instruction, Name: token.Target, Text: string(token.Inst)})
		}
	case xml.Directive:
		if len(t.open) > 1 {
			return errors.New("there is a declaration inside an element")
		}
		if t.whole && strings.Contains(raw, "<!ATTLIST") { // Spark's xpath would give elements its defaults
			return errors.New("a DOCTYPE that declares attributes is not supported")
		}
	}
	return nil
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// addChild adds a node to the innermost element, after any pending text, and returns its index.
func (t *Tree) addChild(cx *fn.Context, n Node) int32 {
	t.flush(cx)
	parent, index := &t.open[len(t.open)-1], int32(len(t.Nodes))
	n.Parent, n.Previous = parent.node, parent.lastChild
	parent.lastChild = index
	t.add(cx, n)
	return index
}

func (t *Tree) add(cx *fn.Context, n Node) {
	n.End = int32(len(t.Nodes)) + 1
	isFull := len(t.Nodes) == cap(t.Nodes)
	t.Nodes = append(t.Nodes, n)
	if isFull {
		value.Count(&cx.Arena, t.Nodes)
	}
}

func (t *Tree) flush(cx *fn.Context) {
	if len(t.pending) == 0 {
		return
	}
	text := string(t.pending)
	t.pending = t.pending[:0]
	t.addChild(cx, Node{Kind: Text, Text: text})
}

func (t *Tree) start(cx *fn.Context, tag xml.StartElement, raw string) error {
	if len(t.open) > maxDepth {
		return fmt.Errorf("elements nest more than %d deep", maxDepth)
	}
	element := t.addChild(cx, Node{Kind: Element, Name: qualified(tag.Name)})
	t.open = append(t.open, openNode{node: element})
	t.names = t.names[:0]
	for _, attribute := range normalized(tag.Attr, raw) {
		name := qualified(attribute.Name)
		t.names = append(t.names, name)
		if !t.whole || name != "xmlns" && attribute.Name.Space != "xmlns" {
			t.add(cx, Node{Kind: Attribute, Name: name, Text: attribute.Value, Parent: element})
		}
	}
	if t.whole {
		slices.SortFunc(t.Nodes[element+1:], func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	}
	slices.Sort(t.names)
	if len(slices.Compact(t.names)) < len(tag.Attr) {
		return fmt.Errorf("<%s> has an attribute twice", t.Nodes[element].Name)
	}
	return nil
}

var layoutToSpaces = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ") })

// normalized reads a tag again if a value has a tab or a line break. XML makes those spaces unless they were
// written as references, which encoding/xml does not tell apart.
func normalized(attributes []xml.Attr, raw string) []xml.Attr {
	if !slices.ContainsFunc(attributes, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, "\t\n") }) {
		return attributes
	}
	token, _ := xml.NewDecoder(strings.NewReader(layoutToSpaces().Replace(raw))).RawToken() // it has been read once without a fault
	tag, _ := token.(xml.StartElement)
	return tag.Attr
}

func (t *Tree) end(cx *fn.Context, name string) error {
	if len(t.open) == 1 {
		return fmt.Errorf("</%s> closes no element", name)
	}
	if open := t.innermost().Name; open != name {
		return fmt.Errorf("<%s> is closed by </%s>", open, name)
	}
	t.flush(cx)
	t.innermost().End = int32(len(t.Nodes))
	t.open = t.open[:len(t.open)-1]
	return nil
}

// FirstChild returns the index after a node's attributes. That is its End if it has no child.
func (t *Tree) FirstChild(node int32) int32 {
	child := node + 1
	for child < t.Nodes[node].End && t.Nodes[child].Kind == Attribute {
		child++
	}
	return child
}

func (t *Tree) attributes(element int32) []Node { return t.Nodes[element+1 : t.FirstChild(element)] }

func (t *Tree) children(element int32) iter.Seq2[int32, *Node] {
	return func(yield func(int32, *Node) bool) {
		for child := t.FirstChild(element); child < t.Nodes[element].End; child = t.Nodes[child].End {
			if !yield(child, &t.Nodes[child]) {
				return
			}
		}
	}
}

// onlyText returns what an element holds, and false if that includes an element.
func (t *Tree) onlyText(element int32) (string, bool) {
	switch content := t.Nodes[t.FirstChild(element):t.Nodes[element].End]; {
	case len(content) == 0:
		return "", true
	case len(content) == 1 && content[0].Kind == Text:
		return content[0].Text, true
	default:
		return "", false
	}
}

// appendContent appends what an element holds as Spark spells it for a STRING: tags, and text that is not escaped.
func (t *Tree) appendContent(buf []byte, element int32) []byte {
	for index, child := range t.children(element) {
		if child.Kind == Text {
			buf = append(buf, child.Text...)
			continue
		}
		buf = append(buf, "<"+child.Name...)
		for _, attribute := range t.attributes(index) {
			buf = append(buf, " "+attribute.Name+`="`+attribute.Text+`"`...)
		}
		buf = t.appendContent(append(buf, '>'), index)
		buf = append(buf, "</"+child.Name+">"...)
	}
	return buf
}
