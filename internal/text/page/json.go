package page

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// pathKeys are the keys whose values a program opens, and which must therefore stay as they are.
var pathKeys = []string{"file", "path", "directory", "project", "root", "uri"}

// JSON writes a value as indented JSON, with every string masked.
// Whatever a terminal or a CI runner might act on is written as an escape, which changes no decoded value.
func JSON(w io.Writer, value any) error {
	plain, err := encode(value)
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(maskStrings(plain), "##", `\u0023\u0023`) {
		if r == '\n' || !invisible(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	_, err = fmt.Fprintln(w, out.String())
	return err
}

func encode(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// maskStrings masks each string of a document in the way that suits its key.
func maskStrings(document string) string {
	var commands secret.Values // those of a pack often share one long program, which is then searched once
	key := ""
	return jsonString.ReplaceAllStringFunc(document, func(literal string) string {
		if strings.HasSuffix(literal, ":") {
			key = strings.Trim(literal, `":`)
			return literal
		}
		var text string
		_ = json.Unmarshal([]byte(literal), &text) // the encoder wrote it
		mask := secret.Mask
		switch {
		case slices.Contains(pathKeys, key):
			return literal
		case key == "diff":
			mask = func(diff string) string { return secret.MaskDiff(diff) }
		case key == "command":
			mask = commands.AddAndMask
		}
		if masked := mask(text); masked != text {
			literal, _ = encode(masked) // a string can be encoded
		}
		return literal
	})
}
