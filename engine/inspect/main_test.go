package inspect

import (
	"flag"
	"log"
	"testing"
)

// TestMain leaves out the examples on -short, since they train packs and cannot skip themselves.
func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		if err := flag.Set("test.skip", "^Example"); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
