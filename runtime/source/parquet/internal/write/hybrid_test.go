package write

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// readHybrid decodes a bit at a time, as the format's description has it.
func readHybrid(data []byte, width int) (numbers []uint32) {
	bitsAt := func(first int) (n uint32) {
		for bit := range width {
			n |= uint32(data[(first+bit)/8]>>((first+bit)%8)&1) << bit
		}
		return n
	}
	for len(data) > 0 {
		header, size := binary.Uvarint(data)
		data = data[size:]
		count := int(header >> 1)
		if header&1 == 0 {
			numbers = append(numbers, slices.Repeat([]uint32{bitsAt(0)}, count)...)
			data = data[(width+7)/8:]
			continue
		}
		for i := range count * groupSize {
			numbers = append(numbers, bitsAt(i*width))
		}
		data = data[count*width:]
	}
	return numbers
}

func TestNumbersOfAnyWidthAreReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		width := 1 + random.IntN(20)
		var numbers []uint32
		for range random.IntN(40) {
			numbers = append(numbers, slices.Repeat([]uint32{random.Uint32N(1 << width)}, 1+random.IntN(1<<random.IntN(8)))...)
		}
		dirty := slices.Repeat([]byte{0xff}, 1000)[:0]
		got := readHybrid(appendHybrid(dirty, numbers, width), width)
		padding := make([]uint32, max(len(got)-len(numbers), 0)%groupSize)
		if !slices.Equal(got, append(numbers, padding...)) {
			t.Fatalf("in %d bits, %v became %v", width, numbers, got)
		}
	}
}
