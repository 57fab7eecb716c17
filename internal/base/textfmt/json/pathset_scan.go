package json

// visit returns the end of the value at start, as a Skipper does, and notes where it and the values in it that are wanted lie.
func (s *PathSet) visit(b *branch, start, depth int) (end int) {
	switch c := s.At(start); {
	case b == nil:
		return s.Value(start, depth)
	case depth >= plainDepth:
		return -1
	case c == '{':
		end = s.object(b, start, depth)
	case c == '[':
		end = s.array(b, start, depth)
	default:
		end = s.Value(start, depth)
	}
	return s.note(b, start, end)
}

// note returns end, or -1 if b is wanted and has been found before.
func (s *PathSet) note(b *branch, start, end int) int {
	if b.wanted != 0 {
		if s.found[b.wanted-1].end != 0 {
			return -1
		}
		s.found[b.wanted-1] = span{start, end}
	}
	return end
}

// object is where the time goes, so it takes the usual member without a call: the one that was guessed, with a string
// that has no escapes or a short integer, and a comma right after that.
func (s *PathSet) object(object *branch, pos, depth int) int {
	text, guess := s.Text, &object.first
	if s.At(pos+1) != '"' {
		if end := s.Blanks(pos + 1); s.At(end) == '}' {
			return end + 1
		}
	}
	for {
		b, start := *guess, pos+1
		if b != nil && b.matches(wordAt(text, start), wordAt(text, start+wordSize)) {
			start += len(b.label)
		} else if b, start = s.member(object, guess, start); start < 0 {
			return -1
		}
		word, plain := wordAt(text, start), false
		if byte(word) == '"' {
			pos = start + 1
			for word = wordAt(text, pos); specials(word) == 0; word = wordAt(text, pos) {
				pos += wordSize
			}
			pos += firstMarked(specials(word)) + 1
			plain = s.At(pos-1) == '"'
		} else if byte(word)-'1' < 9 {
			pos = start + firstMarked(nonDigits(word))
			plain = s.At(pos) == ',' || s.At(pos) == '}'
		}
		if !plain {
			pos = s.visit(b, s.Blanks(start), depth+1)
		} else if b != nil {
			pos = s.note(b, start, pos)
		}
		if s.At(pos) != ',' {
			pos = s.Blanks(pos)
			if c := s.At(pos); c == '}' {
				return pos + 1
			} else if c != ',' {
				return -1
			}
		}
		if b != nil {
			guess = &b.next
		}
	}
}

func (s *PathSet) array(array *branch, pos, depth int) int {
	pos = s.Blanks(pos + 1)
	if s.At(pos) == ']' {
		return pos + 1
	}
	if array.others == nil && isOpener(s.At(pos)) && s.mayLearn() {
		array.others = newBranch()
	}
	for index := 0; ; index++ {
		b := array.others
		for i, wanted := range array.indexes {
			if wanted == index {
				b = array.elements[i]
			}
		}
		word := wordAt(s.Text, pos)
		if end := pos + firstMarked(nonDigits(word)); byte(word)-'1' >= 9 || s.At(end) != ',' && s.At(end) != ']' {
			pos = s.Blanks(s.visit(b, pos, depth+1))
		} else if b != nil {
			pos = s.note(b, pos, end)
		} else {
			pos = end
		}
		if c := s.At(pos); c == ']' {
			return pos + 1
		} else if c != ',' {
			return -1
		}
		pos = s.Blanks(pos + 1)
	}
}
