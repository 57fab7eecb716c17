package automaton

// A DFA's speed is that of a chain of loads, each waiting for the last. So its first states also have a row in a table
// for pairs of bytes, which halves the chain. A row's offset there is its offset in the main table times the columns.
const (
	maxPairColumns = 40
	maxPairs       = 1 << 15
)

// addPairRow gives the newest state a row of pairs, if there is room.
func (d *dfa) addPairRow() {
	columns := len(d.alphabet.examples)
	if columns > maxPairColumns || len(d.table)*columns > maxPairs {
		return
	}
	for range columns * columns {
		d.pairs = append(d.pairs, unknown)
	}
}

// skim follows transitions from s[at] until one has a flag.
func (d *dfa) skim(row transition, s string, at int) (transition, int) {
	columns, ofByte := transition(len(d.alphabet.examples)), &d.alphabet.ofByte
	for int(row*columns) < len(d.pairs) {
		row, at = skimPairs(d.pairs, ofByte, columns, row*columns, s, at)
		row /= columns
		if at+1 >= len(s) || !d.learnPair(row, ofByte[s[at]], ofByte[s[at+1]]) {
			break
		}
	}
	return skimBytes(d.table, ofByte, row, s, at)
}

// learnPair notes where two transitions lead, if neither has a flag and the row has pairs.
func (d *dfa) learnPair(row transition, first, second uint8) (learnt bool) {
	columns := transition(len(d.alphabet.examples))
	between := d.table[row+transition(first)]
	if between > rowMask || int(row*columns) >= len(d.pairs) {
		return false
	}
	next := d.table[between+transition(second)]
	if next > rowMask {
		return false
	}
	d.pairs[(row+transition(first))*columns+transition(second)] = next * columns
	return true
}

// The two loops are functions of their own so that all their variables stay in registers.

//go:noinline
func skimPairs(pairs []transition, ofByte *[256]uint8, columns, row transition, s string, at int) (transition, int) {
	for ; at+1 < len(s); at += 2 {
		entry := row + (transition(ofByte[s[at]])*columns + transition(ofByte[s[at+1]]))
		if uint(entry) >= uint(len(pairs)) || pairs[entry] == unknown {
			break
		}
		row = pairs[entry]
	}
	return row, at
}

//go:noinline
func skimBytes(table []transition, ofByte *[256]uint8, row transition, s string, at int) (transition, int) {
	for ; uint(at) < uint(len(s)); at++ {
		next := table[row+transition(ofByte[s[at]])]
		if next > rowMask {
			break
		}
		row = next
	}
	return row, at
}
