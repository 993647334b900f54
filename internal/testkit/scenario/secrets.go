package scenario

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
)

// Leak starts and ends every value of a Planter, so an output that holds it shows a part of a secret.
const Leak = "zq7"

// A Planter makes secrets and spells them in the ways that people and programs do.
type Planter struct{ *rand.Rand }

// NewPlanter returns a planter whose choices follow from the seed.
func NewPlanter(seed uint64) Planter { return Planter{rand.New(rand.NewPCG(seed, 0))} }

// Pick returns one of the choices.
func (p Planter) Pick(choices ...string) string { return choices[p.IntN(len(choices))] }

// Secret returns a value with up to three of the given characters in its middle.
func (p Planter) Secret(characters string) string {
	value, runes := fmt.Sprint(Leak, 100+p.IntN(900)), []rune(characters)
	for range p.IntN(4) {
		value += string(runes[p.IntN(len(runes))]) + p.Pick("", "k")
	}
	return fmt.Sprint(value, "X", 100+p.IntN(900), Leak)
}

// Word spells a text as one word of sh.
func (p Planter) Word(text string) string {
	switch p.IntN(5) {
	case 0:
		return `"` + backslashed(text, "\"\\$`") + `"`
	case 1:
		return strings.ReplaceAll(backslashed(text, " \t\"'\\$`;&|<>()#*?[]{}!~"), "\n", "'\n'")
	case 2:
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	case 3:
		return "$'" + backslashed(text, `'\`) + "'"
	}
	return quote.Sh(text)
}

func backslashed(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Hook returns a command that hands a secret to a program, inside up to two shells of its own.
func (p Planter) Hook(program string) string {
	value, inURL := p.Secret(" '\"\\$/&;|#=:@+<(é"), p.Secret("/+=:@#?$&'")
	name := p.Pick("TOKEN", "GH_TOKEN", "PGPASSWORD", "OPENAI_API_KEY", "AWS_SECRET_ACCESS_KEY", "db_pass")
	flag := p.Pick("--token", "--api-key", "--password", "--client-secret", "-ApiKey")
	text := p.Pick(
		name+"="+p.Word(value)+" "+program,
		name+"="+p.Word(value)+" "+program+" "+p.Word(value),
		"export "+name+"="+p.Word(value)+"; "+program,
		"env "+p.Word(name+"="+value)+" "+program,
		program+" "+flag+p.Pick(" ", "\t", "=", " \\\n  ")+p.Word(value),
		program+" "+p.Word(flag+"="+value),
		program+" -H "+p.Word(p.Pick("Authorization: Bearer ", "X-Api-Key: ")+value),
		program+" -u "+p.Word("me:"+value),
		program+" -d "+p.Word(`{"password": `+p.JSON(value)+`}`),
		program+" "+p.Word("https://me:"+inURL+"@example.com/a"),
		program+" "+p.Word("https://example.com/?a=1&access_token="+p.Secret("/+=.-")),
	)
	for range p.IntN(3) {
		text = "bash -c " + p.Word(text)
	}
	return text
}

// JSON spells a text as a JSON string, with the escapes that Go, PHP or .NET would write.
func (p Planter) JSON(text string) string {
	data, _ := json.Marshal(text) // a string always has an encoding
	switch p.IntN(3) {
	case 0:
		return strings.ReplaceAll(string(data), "/", `\/`)
	case 1:
		return strings.NewReplacer(`\\`, `\\`, `\"`, `\u0022`, "'", `\u0027`, "=", `\u003D`, "é", `\u00E9`).
			Replace(string(data))
	}
	return string(data)
}
