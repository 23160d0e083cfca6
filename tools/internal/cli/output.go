package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seelatch/tools/internal/dataset"
	"seelatch/tools/internal/photo"
)

// checkExtension keeps a slip of the hand from replacing another kind of file. The first extension is the usual one.
func checkExtension(flag, path string, extensions ...string) error {
	if slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	return fmt.Errorf("%s %q must end in %s", flag, path, extensions[0])
}

// checkOutput finds out before the work that a file has nowhere to go, or would replace one of the inputs.
func checkOutput(flag, path string, inputs ...string) error {
	old, err := os.Stat(path)
	if err == nil && old.IsDir() {
		return fmt.Errorf("%s %q is a folder: name a file", flag, path)
	}
	if err == nil && slices.ContainsFunc(inputs, func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && os.SameFile(info, old)
	}) {
		return fmt.Errorf("%s %q is one of the files to read: name another", flag, path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".seelatch")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, photo.Explain(filepath.Dir(path), err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func pathsOf(set dataset.Set) []string {
	paths := make([]string, len(set.Photos))
	for i, p := range set.Photos {
		paths[i] = p.Name
	}
	return paths
}
