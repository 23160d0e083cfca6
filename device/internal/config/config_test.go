package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"seelatch/device/internal/pin"
	"seelatch/device/internal/rule"
	"seelatch/modelpack"
)

var pack = modelpack.Info{Categories: []string{"cat", "e\u0301cureuil"}, Thresholds: []float64{0.5, 0.6}}

func load(t *testing.T, text string, flags Flags) (*Config, error) {
	t.Helper()
	flags.Config = filepath.Join(t.TempDir(), "c.toml")
	if err := os.WriteFile(flags.Config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(flags)
	if err != nil {
		return nil, err
	}
	return c, c.Bind(pack)
}

const clean = `# Für den Garten
[[output]]
pin = "GPIO17"
active_low = true

[[rule]]
when = ["écureuil"]
unless = ["cat"]
hours = ["06:00-21:30"]
pin = "GPIO17"
pulse = "1.5s"
`

func TestConfigsAsPeopleSaveAndTypeThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	wantRules := []rule.Rule{{
		Name: "rule 1", When: pack.Categories[1:], Unless: []string{"cat"}, Count: 1,
		Hours: rule.Hours{{From: 360, To: 1290}}, Pin: "GPIO17", Pulse: 1500 * time.Millisecond,
	}}
	for name, text := range map[string]string{
		"clean":        clean,
		"Notepad":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       utf16,
		"capitals":     strings.NewReplacer("écureuil", "Écureuil", "cat", "CAT").Replace(clean),
		"pin numbers":  strings.ReplaceAll(clean, `"GPIO17"`, "17"),
		"mixed":        strings.Replace(clean, "GPIO17", "gpio17", 1),
		"no brackets":  strings.NewReplacer(`["`, `"`, `"]`, `"`).Replace(clean),
		"loose times":  strings.NewReplacer("06:00-", "6:00 – ", "1.5s", "1500 ms").Replace(clean),
		"quoted truth": strings.Replace(clean, "true", `"True"`, 1),
	} {
		c, err := load(t, text, Flags{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !reflect.DeepEqual(c.Rules, wantRules) || !reflect.DeepEqual(c.Outputs, []pin.Output{{Name: "GPIO17", ActiveLow: true}}) {
			t.Errorf("%s: got %+v and %+v", name, c.Rules, c.Outputs)
		}
	}
}

func TestEachMistakeGetsItsLineAndItsMend(t *testing.T) {
	const zone, line = "[[zone]]\nname = 'feeder'\n", "[[line]]\nname = 'gate'\npoints = [[0.5, 0], [0.5, 1]]\n"
	const mqtt = "[mqtt]\nbroker = 'b'\nname = 'a'\n"
	const check = clean + "[[check]]\nname = 'a'\nexpect = { cat = 1 }\n"
	for text, want := range map[string]string{
		clean + "count = 3\nat_most = 2":              `:13: at_most is less than count`,
		clean + "count = 0":                           `:12: count must be a number from 1`,
		clean + "at_most = -1":                        `:12: at_most must be a number from 0`,
		clean + "hold = '1s'":                         `:12: hold is for a rule with no pulse`,
		strings.Replace(clean, "pulse", "delay", 1):   `:11: delay is for a pulse`,
		clean + "line = 'gate'\nfor = '1s'\n" + line:  `:13: a crossing takes no time: use delay`,
		clean + "line = 'gate'\nat_most = 1\n" + line: `:13: at_most counts what is there`,
		check:                      `:12: trigger is missing`,
		check + "trigger = 'stil'": `:15: trigger must be "still", "remote" or a pin`,
		check + "trigger = 17":     `:15: GPIO17 is an output or the arming switch too`,
		check + "trigger = 'still'\nfail_pin = 6":                               `:16: GPIO6 has no [[output]]`,
		check + "trigger = 'still'\npass_pin = 17\nfail_pin = 17":               `:17: a pass and a fail would look the same`,
		check + "trigger = 'still'\nactive_low = true":                          `:16: active_low is for a trigger that is a pin`,
		strings.Replace(check, "cat = 1", "dog = 1", 1) + "trigger = 5":         `:14: the pack has no category "dog"`,
		strings.Replace(check, "cat = 1", "cat = 1.5", 1) + "trigger = 5":       `:14: cat must be a whole number`,
		strings.Replace(check, "{ cat = 1 }", "4", 1) + "trigger = 5":           `write a count for each category`,
		strings.Replace(check, "cat = 1", "", 1) + "trigger = 5":                `:14: the check expects nothing`,
		clean + "cooldwn = '1s'":                                                `:12: unknown key "cooldwn": did you mean "cooldown"?`,
		clean + "pack = 'a'":                                                    `:12: "pack" belongs at the top`,
		"fps = 5":                                                               `:1: "fps" belongs under [camera]`,
		"[[rules]]\nwhen = 'cat'":                                               `:1: unknown key "rules": did you mean "rule"?`,
		"[[camera]]":                                                            `:1: there is only one of these: write [camera]`,
		"[rule]\npin = 1\n[rule]\npin = 2":                                      `double brackets`,
		"# F\xfcr":                                                              `:1: the file is not in UTF-8`,
		clean + "max_on = 5s":                                                   `:12: `,
		clean + "max_on = 500":                                                  `:12: max_on must be a time with its unit`,
		clean + "max_on = '0s'":                                                 `:12: max_on must be from 10ms`,
		clean + "max_on = '1s'":                                                 `:11: the pulse is longer than max_on`,
		clean + "confidence = 80":                                               `:12: confidence must be a number from 0 to 1`,
		clean + "confidence = nan":                                              `:12: confidence must be a number from 0 to 1`,
		clean + "count = 1.5":                                                   `:12: count must be a whole number`,
		clean + "repeat = true":                                                 `:12: repeat needs the time`,
		clean + "direction = 'left'":                                            `:12: direction needs a line`,
		clean + "line = 'gate'\ndirection = 'up'\n" + line:                      `:13: direction must be left or right`,
		clean + "[[rule]]\nwhen = 'Kat'\npin = 17":                              `:13: the pack has no category "Kat": did you mean "cat"?`,
		clean + "[[rule]]\nwhen = 'cat'\npin = 18":                              `:14: GPIO18 has no [[output]]`,
		clean + "[[rule]]\nwhen = 'cat'":                                        `:12: pin is missing`,
		clean + "[[rule]]\nwhen = [[1]]":                                        `c.toml: rule.when has the wrong kind of value`,
		clean + "[arm]\npin = 17":                                               `:13: GPIO17 is an output too`,
		clean + "[[output]]\npin = 17":                                          `:13: GPIO17 has an [[output]] already`,
		clean + "zone = 'feder'\n" + zone + "points = [[0, 0], [1, 0], [1, 1]]": `:12: there is no zone "feder": did you mean "feeder"?`,
		strings.Replace(clean, "21:30", "9pm", 1):                               `:9: hours must be two different times`,
		zone + "points = [[0, 0], [640, 0], [640, 480]]":                        `:3: the point [640 0] must be [x, y] in fractions`,
		zone + "points = [[0, 0], [1, 1]]":                                      `:3: an outline needs three`,
		"[camera]\ncrop = [0, 0, 1, 1, 1]":                                      `:2: crop must be`,
		"[camera]\nformat = 'h264'":                                             `:2: unknown format "h264"`,
		"[tracking]\nconfirm = 5\nwindow = 3":                                   `:3: window must be a number from 5`,
		"[tracking.thresholds]\ncat = 0.5\ndog = 0.5":                           `:3: the pack has no category "dog"`,
		strings.Repeat("[[rule]]\n", maxRules+1):                                `:257: there are 257 [[rule]] tables, and the limit is 256`,
		strings.Repeat("[[zone]]\n", maxPlaces+1):                               `:65: there are 65 [[zone]] tables, and the limit is 64`,
		zone + "points = [" + strings.Repeat("[0, 0], ", maxPoints+1) + "]":     `:3: there are 257 points, and the limit is 256`,
		strings.Replace(clean, "true", "true\nActive_Low = false", 1):           `:5: active_low is on line 4 too`,
		`pack = "C:\temp\new.pack"`:                                             `:1: a backslash in double quotes`,
		`pack = "C:\Users\cat.pack"`:                                            `:1: a backslash in double quotes`,
		`state_dir = "~/state"`:                                                 `:1: ~ is not expanded`,
		"pack =\u00a0'a'":                                                       `:1: the line has a no-break`,
		"pack = “a”":                                                            `:1: the line has curly quotes`,
		strings.ReplaceAll(clean, "\n", "\r"):                                   `:1: the lines end in a carriage return alone`,
		clean + "confidence = 0,75":                                             `:12: write a decimal point`,
		clean + "repeat = True":                                                 `:12: write true or false`,
		clean + "zone = 'a'\n[[zone]]\npoints = [[0, 0], [1, 0], [1, 1]]":       `:13: name is missing`,
		clean + "webhook = 'example.org/hook'":                                  `:12: webhook must be a whole address`,
		"[web]\nlisten = ':8080'":                                               `:2: any address but 127.0.0.1 needs a token`,
		"[web]\nlisten = 'localhost.example:80'":                                `:2: any address but 127.0.0.1 needs a token`,
		"[web]\nlisten = 8080":                                                  `:2: listen must be an address and a port`,
		"[web]\nlisten = '[::1]:80'\nhosts = 'http://a'":                        `:3: hosts are bare names`,
		"[mqtt]\nname = 'a'":                                                    `:1: broker is missing`,
		mqtt + "prefix = 'a/#'":                                                 `:4: prefix cannot be "a/#"`,
		mqtt + "password = 'p'":                                                 `:1: username is missing`,
		mqtt + "group = 'barn'":                                                 `:4: a group's packs must be signed`,
		mqtt + "group = 'barn'\nkeys = 'ed25519:short'":                         `:5: a key is the whole of`,
		strings.Repeat("#\n", maxFileBytes):                                     `over the limit of 1 MB`,
	} {
		if _, err := load(t, text, Flags{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v\nwant one line with %s", err, want)
		}
	}
}

func TestNamesAreTidied(t *testing.T) {
	c, err := load(t, clean+"zone = 'pré'\n[[zone]]\nname = 'pre\u0301 '\npoints = [[0, 0], [1, 0], [1, 1]]\n[camera]\nsource = 'RPiCam:1 '", Flags{})
	if err != nil || c.Tracking.Zones[0].Name != c.Rules[0].Zone || c.Camera.Source != "rpicam:1" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestEachInstanceHasItsOwnMQTTName(t *testing.T) {
	t.Setenv("SEELATCH_INSTANCE", "porch")
	c, err := load(t, "[mqtt]\nbroker = 'b'", Flags{})
	if err != nil || !strings.HasSuffix(c.MQTT.Name, "-porch") {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestFlagsOverrideTheFile(t *testing.T) {
	const text = "pack = 'garden.pack'\n[camera]\nfps = 5\nrotate = 180\n[tracking.thresholds]\ncat = 0.9\n" + clean
	c, err := load(t, text, Flags{FPS: "0.5", Pin: []string{"cat=17", "cat=5"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := c.Camera; got.Options.FPS != 0.5 || got.Rotate != 180 || got.Options.Timeout != 6*time.Second {
		t.Errorf("the camera is %+v", got)
	}
	if !reflect.DeepEqual(c.Outputs, []pin.Output{{Name: "GPIO17", ActiveLow: true}, {Name: "GPIO5"}}) || len(c.Rules) != 3 {
		t.Errorf("got %+v and %+v", c.Outputs, c.Rules)
	}
	if got := c.Tracking.Thresholds; got["cat"] != 0.9 || got[pack.Categories[1]] != 0.6 || !filepath.IsAbs(c.Pack) {
		t.Errorf("the thresholds are %v, and the pack is %s", got, c.Pack)
	}
}
