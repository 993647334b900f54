package record

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Platform is the OS and CPU that a program is built for, spelt as Go does. A
// field is empty if the file does not tell, and both are if it is no program.
type Platform struct{ OS, Arch string }

// PlatformOf reads a program's header, without running it.
func PlatformOf(program string) (Platform, error) {
	file, _, err := tree.Open(program)
	if err != nil {
		return Platform{}, err
	}
	defer file.Close()
	head := make([]byte, 1024)
	if _, err := io.ReadFull(file, head); err != nil {
		return Platform{}, nil //nolint:nilerr // too short to be a program
	}
	order := binary.LittleEndian
	switch pe := int(order.Uint16(head[0x3c:])); {
	case bytes.HasPrefix(head, []byte("\x7fELF")):
		machines := map[uint16]string{3: "386", 40: "arm", 62: "amd64", 183: "arm64"}
		return Platform{"linux", machines[order.Uint16(head[18:])]}, nil
	case bytes.HasPrefix(head, []byte("\xcf\xfa\xed\xfe")):
		return Platform{"darwin", map[uint16]string{7: "amd64", 12: "arm64"}[order.Uint16(head[4:])]}, nil
	case bytes.HasPrefix(head, []byte("\xca\xfe\xba\xbe")):
		return Platform{OS: "darwin"}, nil
	case bytes.HasPrefix(head, []byte("MZ")) && pe+6 <= len(head):
		machines := map[uint16]string{0x14c: "386", 0x8664: "amd64", 0xaa64: "arm64"}
		return Platform{"windows", machines[order.Uint16(head[pe+4:])]}, nil
	}
	return Platform{}, nil
}
