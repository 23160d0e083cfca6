package modelpack_test

import (
	"fmt"
	"log"

	"seelatch/modelpack"
)

func ExampleLoad() {
	pack, err := modelpack.Load("../engine/testdata/format1/default.pack")
	if err != nil {
		log.Fatal(err)
	}
	info := pack.Info()
	fmt.Println(info.Format, info.Categories, info.Sampling)
	// Output: 1 [bracket gear nut] grid
}
