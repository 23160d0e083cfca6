package wire

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Background is the folder of photos that show no category.
const Background = "background"

// Photo is one that was taught on a device.
type Photo struct {
	Category string `json:"category"`
	Name     string `json:"name"`
}

// Shelf says how many photos a device holds, and how much room they take.
type Shelf struct {
	Categories map[string]int `json:"categories"`
	Bytes      int64          `json:"bytes"`
	MaxBytes   int64          `json:"max_bytes"`
}

var (
	photoName = regexp.MustCompile(`^\d{8}T\d{9}-[0-9a-f]{8}\.jpg$`)
	// reserved are Windows' devices, and folders that training looks through or past.
	reserved = regexp.MustCompile(`(?i)^((con|prn|aux|nul|com\d|lpt\d)(\..*)?|images|jpegimages|imgs?|obj_\w+_data|__macosx|@eadir|#recycle|\$recycle\.bin|lost\+found)$`)
)

// Valid reports whether a device could have stored the photo, so that its names are safe in a path.
func (p Photo) Valid() bool {
	folder, err := Folder(p.Category)
	return err == nil && folder == p.Category && photoName.MatchString(p.Name)
}

// Folder tidies a category's name, or says why it cannot name a folder on every desktop.
func Folder(category string) (string, error) {
	const maxRunes, forbidden = 60, `/\:*?"<>|`
	name := norm.NFC.String(strings.Join(strings.Fields(category), " "))
	switch folded := strings.ToLower(strings.Trim(name, "_ ")); {
	case name == "":
		return "", errors.New("give the category a name")
	case folded == Background || folded == Background+"s":
		return Background, nil
	case utf8.RuneCountInString(name) > maxRunes:
		return "", fmt.Errorf("a category's name has at most %d characters", maxRunes)
	case strings.ContainsAny(name, forbidden+string(utf8.RuneError)) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fmt.Errorf("a category names a folder, so it cannot hold any of %s", forbidden)
	case name[0] == '.' || name[len(name)-1] == '.':
		return "", errors.New("a category names a folder, so it cannot start or end with a dot")
	case reserved.MatchString(name):
		return "", fmt.Errorf("a folder named %q has another meaning: choose another name", name)
	}
	return name, nil
}
