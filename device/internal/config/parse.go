package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
	r.numberLines(text)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			r.faults = append(r.faults, Fault{r.line(line), unknownKey(fault.Key())})
		}
	} else if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		r.faults = append(r.faults, Fault{r.placeOf(fault), explainSyntax(fault, text)})
	} else if err != nil {
		r.faults = append(r.faults, Fault{r.path, err.Error()})
	}
	if err == nil {
		r.faults = r.twins
	}
	return len(r.faults) == 0
}

func (r *reader) placeOf(fault *toml.DecodeError) string {
	line, column := fault.Position()
	if line == 1 && column == 1 && len(fault.Key()) > 1 { // the decoder gives no position inside nested lists
		return r.at(strings.Join(fault.Key(), "."), value{}).place()
	}
	return r.line(line)
}

// numberLines maps keys, such as "rule.0.when", to their lines, and notes those that are there twice. The decoder
// ignores case, and would let a second spelling win in silence.
func (r *reader) numberLines(text []byte) {
	lines, repeats, table := map[string]int{}, map[string]int{}, ""
	var parser unstable.Parser
	line, counted := 1, uint32(0) // the parser's own positions count from the top each time
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		for key := expression.Key(); key.Next(); {
			node := key.Node()
			parts = append(parts, strings.ToLower(string(node.Data)))
			line, counted = line+bytes.Count(text[counted:node.Raw.Offset], []byte("\n")), node.Raw.Offset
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
		if first, twice := lines[path]; twice {
			r.twins = append(r.twins, Fault{r.line(line), fmt.Sprintf("%s is on line %d too: take one out", parts[len(parts)-1], first)})
		}
		lines[path] = line
	}
	r.lines = lines
}
