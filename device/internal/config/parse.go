package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText reads UTF-8, or the UTF-16 that Windows programs save.
func readText(path string) ([]byte, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer opened.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(opened, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, errors.New("the file is over the limit of 1 MB")
	}
	return text, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// parse decodes the file. If it fails, nothing else in it can be trusted.
func (r *reader) parse(text []byte, into *file) bool {
	r.lines = lineNumbers(text)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			r.faults = append(r.faults, Fault{r.line(line), unknownKey(fault.Key())})
		}
	} else if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		r.faults = append(r.faults, Fault{r.placeOf(fault), explainSyntax(fault)})
	} else if err != nil {
		r.faults = append(r.faults, Fault{r.path, err.Error()})
	}
	return err == nil
}

func (r *reader) placeOf(fault *toml.DecodeError) string {
	line, column := fault.Position()
	if line == 1 && column == 1 && len(fault.Key()) > 1 { // the decoder gives no position inside nested lists
		return r.at(strings.Join(fault.Key(), "."), value{}).place()
	}
	return r.line(line)
}

func explainSyntax(fault *toml.DecodeError) string {
	message := strings.TrimPrefix(fault.Error(), "toml: ")
	key := strings.Join(fault.Key(), ".")
	switch {
	case strings.Contains(message, "UTF-8"):
		return "the file is not in UTF-8: save it with that encoding"
	case strings.Contains(message, "cannot store an array table"):
		return fmt.Sprintf("there is only one of these: write [%s]", key)
	case strings.HasPrefix(message, "table") && strings.Contains(message, "already"):
		return message + ": zones, masks, lines, outputs and rules take double brackets, as in [[rule]]"
	case strings.HasPrefix(message, "cannot decode"), strings.HasPrefix(message, "cannot store"):
		return fmt.Sprintf("%s has the wrong kind of value: %s", key, expectedShape(fault.Key()))
	case strings.Contains(message, "already"):
		return message
	}
	return message + `: check the brackets, and that text and times are in plain double quotes, as in "2s"`
}

func expectedShape(key []string) string {
	switch strings.Join(key[max(0, len(key)-1):], "") {
	case "points":
		return "write pairs of numbers, as in [[0.1, 0.2], [0.9, 0.2], [0.5, 0.8]]"
	case "crop":
		return "write four numbers, as in [0.25, 0, 0.75, 1]"
	case "when", "unless", "categories", "hosts", "keys":
		return `write names in quotes, as in ["cat", "dog"]`
	case "hours":
		return `write it as "06:00-21:30"`
	}
	return "write one value, or see docs/config.md"
}

// keysByTable lists the keys of each table. The top of the file is the table "".
func keysByTable() map[string][]string {
	keys := map[string][]string{}
	for top := range reflect.TypeFor[file]().Fields() {
		name, table := top.Tag.Get("toml"), top.Type
		keys[""] = append(keys[""], name)
		if table.Kind() == reflect.Slice {
			table = table.Elem()
		}
		for field := range table.Fields() {
			if field.IsExported() {
				keys[name] = append(keys[name], field.Tag.Get("toml"))
			}
		}
	}
	return keys
}

func unknownKey(path []string) string {
	keys, table, key := keysByTable(), "", path[0]
	if len(path) > 1 && keys[strings.ToLower(key)] != nil {
		table, key = strings.ToLower(key), path[1]
	}
	switch {
	case table != "" && slices.Contains(keys[""], key) && keys[key] == nil:
		return fmt.Sprintf("%q belongs at the top of the file, before any [table]", key)
	case len(path) == 1 && slices.Contains(keys["camera"], key):
		return fmt.Sprintf("%q belongs under [camera]", key)
	}
	return fmt.Sprintf("unknown key %q: %s", key, suggest(key, keys[table]))
}

// lineNumbers maps keys, such as "rule.0.when", to their lines.
func lineNumbers(text []byte) map[string]int {
	lines, repeats, table := map[string]int{}, map[string]int{}, ""
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		line := 0
		for key := expression.Key(); key.Next(); {
			parts, line = append(parts, strings.ToLower(string(key.Node().Data))), parser.Shape(key.Node().Raw).Start.Line
		}
		path := strings.Join(parts, ".")
		switch expression.Kind {
		case unstable.ArrayTable:
			repeats[path]++
			path += "." + strconv.Itoa(repeats[path]-1)
			table = path + "."
		case unstable.Table:
			table = path + "."
		default:
			path = table + path
		}
		lines[path] = line
	}
	return lines
}
