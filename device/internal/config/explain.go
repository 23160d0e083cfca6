package config

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

var (
	decimalComma = regexp.MustCompile(`=\s*\d+,\d+\s*(#|$)`)
	wordAsSwitch = regexp.MustCompile(`(?i)=\s*(true|false|yes|no)\s*(#|$)`)
)

// explainTyping names what word processors, web pages and habits from elsewhere leave in a line, or returns "".
func explainTyping(line string) string {
	switch {
	case strings.ContainsAny(line, "\u00a0\u202f\u200b\u3000"):
		return "the line has a no-break or invisible space, as copying from a web page leaves: type its spaces again"
	case strings.ContainsAny(line, "“”„‘’«»"):
		return `the line has curly quotes: use plain ones, as in "cat"`
	case strings.Contains(strings.TrimRight(line, "\r"), "\r"):
		return "the lines end in a carriage return alone: save the file with Unix or Windows line ends"
	case strings.HasPrefix(line, "```"):
		return "take out the lines that start with ```"
	case strings.Contains(line, `\`):
		return backslashAdvice
	case decimalComma.MatchString(line):
		return "write a decimal point, as in 0.75"
	case wordAsSwitch.MatchString(line):
		return "write true or false, in small letters"
	}
	return ""
}

const backslashAdvice = `a backslash in double quotes starts an escape: use single quotes, as in 'C:\packs\cat.pack'`

func explainSyntax(fault *toml.DecodeError, text []byte) string {
	message := strings.TrimPrefix(fault.Error(), "toml: ")
	key := strings.Join(fault.Key(), ".")
	switch {
	case strings.Contains(message, "UTF-8"):
		return "the file is not in UTF-8: save it with that encoding"
	case strings.Contains(message, "cannot store an array table"):
		return fmt.Sprintf("there is only one of these: write [%s]", key)
	case strings.HasPrefix(message, "table") && strings.Contains(message, "already"):
		return message + ": zones, masks, lines, outputs, rules and checks take double brackets, as in [[rule]]"
	case strings.HasPrefix(message, "cannot decode"), strings.HasPrefix(message, "cannot store"):
		return fmt.Sprintf("%s has the wrong kind of value: %s", key, expectedShape(fault.Key()))
	case strings.Contains(message, "already"):
		return message
	}
	number, _ := fault.Position()
	lines := strings.Split(string(text), "\n")
	if 0 < number && number <= len(lines) && explainTyping(lines[number-1]) != "" {
		return explainTyping(lines[number-1])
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
	case "expect":
		return "write a count for each category, as in { screw = 4 }"
	case "hours":
		return `write it as "06:00-21:30"`
	}
	return "write one value, or see docs/config.md"
}

// keysByTable lists the keys of each table. The top of the file is the table "".
var keysByTable = sync.OnceValue(func() map[string][]string {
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
})

// explainKey says why the config has no such key, or returns "" if it has.
func explainKey(path []string) string {
	table := reflect.TypeFor[file]()
	for depth, key := range path {
		if table.Kind() == reflect.Slice {
			table = table.Elem()
		}
		switch {
		case table.Kind() == reflect.Map:
			table = table.Elem()
		case table.Kind() != reflect.Struct || table == reflect.TypeFor[value]():
			return fmt.Sprintf("%s takes one value, not keys of its own: if the dot is part of a name, put the name in quotes", path[depth-1])
		default:
			parent := strings.ToLower(strings.Join(path[:depth], "."))
			field := slices.Index(keysByTable()[parent], strings.ToLower(key))
			if field < 0 {
				return unknownKey(parent, key)
			}
			table = table.Field(field).Type
		}
	}
	return ""
}

func unknownKey(table, key string) string {
	keys := keysByTable()
	switch {
	case table != "" && slices.Contains(keys[""], key) && keys[key] == nil:
		return fmt.Sprintf("%q belongs at the top of the file, before any [table]", key)
	case table == "" && slices.Contains(keys["camera"], key):
		return fmt.Sprintf("%q belongs under [camera]", key)
	}
	return fmt.Sprintf("unknown key %.100q: %s", key, suggest(key, keys[table]))
}
