//go:build !unix

package setup

import "io/fs"

func ownerOf(fs.FileInfo) (owner, group int) { return -1, -1 }
