package textfile

import (
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	// mostExpansion is how many times its size a file's text is taken to be, at most. One reader gets any blocks beyond that.
	mostExpansion = 32
	mostDivisions = 1 << 20
)

// Divide implements [source.Divider]. If the last file can be read only from its start, each of its blocks becomes a split,
// so that all readers parse it while it is decompressed. How many it has is not known, so the last splits may be empty.
// Earlier files stay whole, since they are decompressed beside each other.
func (s *scan) Divide(readers int, mayCut func(split int) bool) {
	last := len(s.splits) - 1
	if last < 0 || s.divided != nil || !mayCut(last) {
		return
	}
	number := s.splits[last].file
	f := s.files[number]
	if f.seekable() || f.live != nil || f.Size <= SplitSize {
		return
	}
	count := int(min(f.Size/SplitSize*mostExpansion, mostDivisions))
	s.divided = &dividedStream{file: f, lastSplit: count - 1, mostWaiting: 2 * readers, waiting: map[int]Block{}}
	s.divided.cursor.ctx = s.ctx
	for index := 1; index < count; index++ {
		s.splits = append(s.splits, split{number, index})
	}
}

// dividedStream hands out the blocks of a file, each once, to readers that ask for them more or less in order.
type dividedStream struct {
	file                   *File
	lastSplit, mostWaiting int

	mutex   sync.Mutex
	cursor  blockCursor
	waiting map[int]Block // those that were passed because a later one was asked for first
}

// take returns a block with its text in buf, or false if that has been passed and is not kept.
func (d *dividedStream) take(number int, buf *[]byte) (_ Block, found bool, _ error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if number < d.cursor.passed {
		block, found := d.waiting[number]
		delete(d.waiting, number)
		return block, found, nil
	}
	for {
		block, err := d.cursor.step(d.file)
		if err != nil || block.File == nil {
			return Block{}, true, err
		}
		if d.cursor.passed > number {
			*buf = append((*buf)[:0], block.Text...)
			block.Text = value.View(*buf)
			return block, true, nil
		}
		if number-d.cursor.passed < d.mostWaiting && len(d.waiting) < d.mostWaiting {
			block.Text = strings.Clone(block.Text)
			d.waiting[d.cursor.passed-1] = block
		}
	}
}

// blockCursor counts the blocks of a file as it reads them. Once it has failed, it stays so.
type blockCursor struct {
	blocks
	passed  int
	started bool
	failure error
}

// step returns the next block, or one with no file.
func (c *blockCursor) step(f *File) (block Block, _ error) {
	if !c.started {
		c.started = true
		c.failure = c.open(f, 0)
	}
	if c.failure == nil {
		block, c.failure = c.read()
	}
	if c.failure == nil && block.File != nil {
		c.passed++
	}
	return block, c.failure
}

// dividedReader is one reader's use of a [dividedStream].
type dividedReader struct {
	stream      *dividedStream
	next, split int
	buf         []byte
	// own reads the file again, for a block that the stream no longer has.
	own blockCursor
}

func (r *dividedReader) open(split int) {
	r.split = split
	r.next = split
}

// read returns the split's next block, or one with no file.
func (r *dividedReader) read() (Block, error) {
	if r.next > r.split && r.split < r.stream.lastSplit {
		return Block{}, nil
	}
	number := r.next
	r.next++
	block, found, err := r.stream.take(number, &r.buf)
	if found {
		return block, err
	}
	if number < r.own.passed {
		r.own.passed = 0
		r.own.started = false
	}
	for {
		block, err := r.own.step(r.stream.file)
		if err != nil || block.File == nil || r.own.passed > number {
			return block, err
		}
	}
}
