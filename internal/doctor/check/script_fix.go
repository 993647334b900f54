package check

import (
	"fmt"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
)

// idiom is one line of code in each language that is read. Each takes the same arguments, by index.
type idiom struct{ shell, javaScript, python, powerShell string }

var (
	readsField = idiom{
		`value=$(jq -r .%[1]s)`, `JSON.parse(fs.readFileSync(0, "utf8")).%[1]s`,
		`json.load(sys.stdin)["%[2]s"]`, `([Console]::In.ReadToEnd() | ConvertFrom-Json).%[1]s`,
	}
	parsesField = idiom{
		`jq '.%s | fromjson'`, `JSON.parse(payload.%s)`, `json.loads(payload["%s"])`, `$payload.%s | ConvertFrom-Json`,
	}
	printsReply = idiom{
		`jq -n --arg text "$text" '{%s: $text}'`, `console.log(JSON.stringify({ %s: text }))`,
		`print(json.dumps({"%s": text}))`, `@{ %s = $text } | ConvertTo-Json`,
	}
	entersFolder = idiom{
		`cd "$%s"`, `process.chdir(process.env.%s)`, `os.chdir(os.environ["%s"])`, `Set-Location $env:%s`,
	}
	cutsFolder = idiom{
		`file=${file#"$%s"/}`, `path.relative(process.env.%s, file)`,
		`os.path.relpath(file, os.environ["%s"])`, `[IO.Path]::GetRelativePath($env:%s, $file)`,
	}
	printsNoOpinion = idiom{`echo '{}'`, `console.log("{}")`, `print("{}")`, `Write-Output '{}'`}
	printsToStderr  = idiom{
		`echo "…" >&2`, `console.error("…")`, `print("…", file=sys.stderr)`, `[Console]::Error.WriteLine("…")`,
	}
	keepsStdin = idiom{
		`payload=$(cat), then printf %%s "$payload" | …`, `const payload = JSON.parse(fs.readFileSync(0, "utf8"))`,
		`payload = json.load(sys.stdin)`, `$payload = [Console]::In.ReadToEnd() | ConvertFrom-Json`,
	}
)

// at returns the line in the language of the file at a place. A hook's command is for a shell.
func (i idiom) at(place script.Place, args ...any) string {
	format := i.shell
	switch language := languageOf(place.File); {
	case language.IsJavaScript():
		format = i.javaScript
	case language == command.Python:
		format = i.python
	case language == command.PowerShell:
		format = i.powerShell
	}
	return fmt.Sprintf(format, args...)
}
