//go:build unix && !linux && !darwin

package profile

import (
	"fmt"
	"io/fs"
	"syscall"
)

func identify(_ string, info fs.FileInfo) (string, error) {
	return fmt.Sprintf("inode:%d", info.Sys().(*syscall.Stat_t).Ino), nil
}
