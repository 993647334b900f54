package secret

import (
	"slices"
	"strings"
	"unicode"
)

// nameLength returns the length of the name that a text starts with.
func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' || r == '-')
	}))
}

// The parts of a name that show whether its value is a secret.
var (
	// secretEndings mark a secret at the end of any part: GH_TOKEN, PGPASSWORD, API_KEY_2.
	secretEndings = strings.Fields("token secret password passwd passphrase credential " +
		"apikey accesskey privatekey licensekey")
	// secretLast mark a secret as the last part only.
	secretLast = strings.Fields("key auth authorization pass pwd pat cookie sig signature dsn webhook")
	// A name that starts or ends with one of these says something about a secret: MAX_TOKENS, --token-file.
	describingFirst = strings.Fields("no max min skip use enable disable public sort cache primary")
	describingLast  = strings.Fields("file path dir url uri name type id env var stdin length limit count owner " +
		"sh js mjs ts py json md mdc yml yaml txt")
)

// hints are pieces of text. A text without any of them holds no secret that we can find, except in a URL.
var hints = slices.Concat(secretLast, shapeHints, strings.Fields(
	`token secret credential \u -u mysql mariadb login redis-cli`))

// mayHoldSecret spares ordinary text the cost of the search.
func mayHoldSecret(text string) bool {
	return mayHoldLogin(text) || containsAny(withoutCommonWords.Replace(strings.ToLower(text)), hints)
}

var withoutCommonWords = strings.NewReplacer("path", "", "$pwd", "")

func containsAny(text string, pieces []string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// isSecretName reports whether a variable, flag, header or key of this name holds a secret.
func isSecretName(name string) bool {
	if len(name) > 128 || nameLength(name) < len(name) {
		return false
	}
	parts := nameParts(name)
	if len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	switch {
	case len(parts) > 1 && parts[len(parts)-2] == "webhook" && last == "url":
		return true
	case slices.Contains(describingFirst, parts[0]), slices.Contains(describingLast, last):
		return false
	case slices.Contains(secretLast, last), hasTellingEnding(last):
		return true
	case !isFlag(name) && strings.Contains(name, "-") && name == strings.ToLower(name):
		return false // more likely the name of a plugin: secret-guard
	}
	for i, part := range parts {
		if hasTellingEnding(part) || i > 0 && hasTellingEnding(parts[i-1]+part) {
			return true
		}
	}
	return false
}

func hasTellingEnding(part string) bool {
	part = strings.TrimSuffix(part, "s")
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(part, ending) })
}

// nameParts returns the words of API_KEY2, --api-key and apiKey in lower case.
func nameParts(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
