package photo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func touch(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestWalkCountsAsPeopleDoAndIgnoresClutter(t *testing.T) {
	want := []string{"0.jpg", "2.JPG", "009.png", "10.jpg", "99999999999999999999999.jpg", "a2/x.heic", "A10/x.jpg", "b 1.jpg", "b 1b.jpg"}
	clutter := []string{".DS_Store", "._2.JPG", "a2/Thumbs.db", "__MACOSX/a2/x.jpg", ".thumbnails/x.png", "a2/@eaDir/x.jpg"}
	tree, err := Walk(touch(t, slices.Concat(want, clutter)...))
	if err != nil || !slices.Equal(tree.Photos, want) || len(tree.Others) > 0 || !slices.Equal(tree.Folders, []string{"a2", "A10"}) {
		t.Errorf("got %+v, %v", tree, err)
	}
}

func TestWalkFollowsLinksButNotInCircles(t *testing.T) {
	top := touch(t, "set/cat/1.jpg", "set/dog/2.jpg", "elsewhere/3.jpg", "unrelated/4.jpg")
	for link, target := range map[string]string{
		"set/cat/more": "../../elsewhere", "set/cat/self": ".", "set/cat/up": "..", "set/cat/far": "../..",
		"elsewhere/back": "../set/cat", "set/dog/same.jpg": "../cat/1.jpg", "set/gone": "nowhere", "alias": "set",
	} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	tree, err := Walk(filepath.Join(top, "alias"))
	if want := []string{"cat/1.jpg", "cat/more/3.jpg", "dog/2.jpg", "dog/same.jpg"}; err != nil || !slices.Equal(tree.Photos, want) {
		t.Errorf("got %v, %v; want %v", tree.Photos, err, want)
	}
	if len(tree.Unreadable) != 1 || !strings.Contains(tree.Unreadable[0].Error(), "gone: the link leads nowhere") {
		t.Errorf("unreadable: %v", tree.Unreadable)
	}
}

func TestWalkStopsAtItsLimit(t *testing.T) {
	root := touch(t, "a/1.jpg", "a/2.jpg", "b/3.jpg")
	if _, err := walk(root, 5); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := walk(root, 4); err == nil || !strings.Contains(err.Error(), "limit of 4 files") {
		t.Errorf("past the limit: %v", err)
	}
}
