// Package quote makes text one word of a shell command, so that nothing in it is expanded or split.
package quote

import "strings"

// For quotes a word for the shell that runs hooks on a system, named as in runtime.GOOS.
func For(system, word string) string {
	if system == "windows" {
		return PowerShell(word)
	}
	return Sh(word)
}

// Sh quotes a word for sh. One that needs no quotes gets none.
func Sh(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/.-+:@,"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + InSingleQuotes(word) + "'"
}

// InSingleQuotes returns what to write between single quotes for sh to read the text.
func InSingleQuotes(text string) string { return strings.ReplaceAll(text, "'", `'"'"'`) }

// PowerShell always quotes, since PowerShell reads bare words as numbers, lists or parameters.
// It also takes typographic quotes for plain ones.
func PowerShell(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
