package pin

import (
	"testing"
	"testing/fstest"
)

func TestOnlyTheChipsOwnDriverIsAskedAboutPersistence(t *testing.T) {
	strictPi5 := fstest.MapFS{
		"pinctrl_bcm2835/parameters/persist_gpio_outputs": {Data: []byte("Y\n")},
		"pinctrl_rp1/parameters/persist_gpio_outputs":     {Data: []byte("N\n")},
	}
	for label, want := range map[string]bool{"pinctrl-rp1": false, "pinctrl-bcm2711": true, "pinctrl-bcm2835": true, "pca9555": false} {
		if persists(strictPi5, label) != want {
			t.Errorf("%s: want %v", label, want)
		}
	}
}
