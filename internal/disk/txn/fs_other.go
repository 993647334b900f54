//go:build unix && !linux && !darwin

package txn

import "errors"

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }

func renameSwap(_, _ string) error { return errors.ErrUnsupported }

func (d disk) SyncTree(dir string) error { return syncEach(dir, d.Sync) }
