// Command asm writes the assembly kernels of the packages beside it. Run it here with "go generate".
// It is a module of its own, so that users do not depend on avo.
package main

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
)

//go:generate go run . -pkg codec -out ../codec/asm_amd64.s -stubs ../codec/asm_amd64.go
//go:generate go run . -pkg encoding -out ../encoding/asm_amd64.s -stubs ../encoding/asm_amd64.go

func main() {
	flag.Parse()
	build.ConstraintExpr("!purego")
	if flag.Lookup("pkg").Value.String() == "codec" {
		moves()
		tiny()
		sorted()
	} else {
		unpack()
		within()
		widen()
		spread(4, "ranks")
		spread(8, "pairRanks")
	}
	build.Generate()
}
