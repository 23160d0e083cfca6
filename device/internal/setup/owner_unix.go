//go:build unix

package setup

import (
	"io/fs"
	"syscall"
)

func ownerOf(info fs.FileInfo) (owner, group int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}
