//go:build !linux

package realhost

import (
	"errors"
	"syscall"
)

// Only Linux has network namespaces. Need skips the test before any of these is called.

func isolated() *syscall.SysProcAttr { return nil }

func diesWithParent() *syscall.SysProcAttr { return nil }

func raiseLoopback() error { return errors.ErrUnsupported }
