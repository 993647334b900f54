// Package completion answers the Tab key from the parser's own model, so it knows every flag.
// A shell's script only hands over the line and shows the answer.
package completion

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Paths are left to the shell. An answer of only one of these lines asks for them.
const (
	files   = ":files"
	folders = ":folders"
)

// Answer returns what the last word of a command line may become, a line each. A tab parts a word from its help.
// The shell picks those that fit what was typed.
func Answer(program *kong.Node, line string) (offers []string) {
	// Bash makes three words of --flag=value, and the others one.
	line = strings.ReplaceAll(line, "=", " ")
	cut := strings.LastIndexByte(line, ' ') + 1
	before, word := strings.Fields(line[:cut]), line[cut:]
	command := program
	for _, child := range program.Children {
		if len(before) > 1 && child.Name == before[1] {
			command = child
		}
	}
	flags := slices.Concat(command.AllFlags(true)...)
	for _, flag := range flags {
		if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			return values(flag.Value, flag.PlaceHolder)
		}
	}
	switch {
	case strings.HasPrefix(word, "-"):
		for _, flag := range flags {
			offers = append(offers, withHelp("--"+flag.Name, flag.Help))
			if flag.Tag.Negatable != "" {
				offers = append(offers, withHelp("--no-"+flag.Name, "The opposite of --"+flag.Name))
			}
		}
	case len(command.Positional) > 0:
		return values(command.Positional[0], command.Positional[0].Name)
	case len(before) == 1:
		for _, child := range program.Children {
			offers = append(offers, withHelp(child.Name, child.Help))
		}
	}
	return offers
}

// values goes by a value's enum, or else by what the help calls it.
func values(value *kong.Value, label string) (words []string) {
	switch label = strings.ToUpper(label); {
	case value.Enum != "":
		return slices.DeleteFunc(value.EnumSlice(), func(word string) bool { return word == "" })
	case label == "CODE":
		for _, code := range doctor.Codes() {
			words = append(words, code.ID)
		}
	case label == "EVENT":
		return cursor.Host.EventNames()
	case label == "CODE|EVENT":
		return append(values(value, "CODE"), values(value, "EVENT")...)
	case label == "FILE":
		return []string{files}
	case label == "SOURCE" || strings.HasPrefix(label, "PROJECT") || strings.HasSuffix(label, "DIR"):
		return []string{folders}
	}
	return words
}

func withHelp(word, help string) string {
	sentence, _, _ := strings.Cut(help, ". ")
	return word + "\t" + strings.TrimSuffix(sentence, ".")
}

// Scripts holds the script of each shell.
var Scripts = map[string]string{"bash": bash, "zsh": zsh, "fish": fish, "powershell": powerShell}

// bash keeps to what macOS's bash 3.2 knows.
const bash = `# bash completion for hookproof
_hookproof() {
  local word=${COMP_WORDS[COMP_CWORD]#=} answer match
  answer=$(hookproof completion bash --line="${COMP_WORDS[*]:0:COMP_CWORD+1}" | cut -f1)
  local -a offer=(-W "$answer")
  case $answer in
    :files) offer=(-f) ;;
    :folders) offer=(-d) ;;
  esac
  [[ ${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "${offer[@]}" -- "$word")
}
complete -F _hookproof hookproof
`

// zsh works both when it is sourced and as the file _hookproof in $fpath.
const zsh = `#compdef hookproof
_hookproof() {
  local -a offers=(${(f)"$(hookproof completion zsh --line="${words[1,CURRENT]}")"})
  compset -P 1 '--*='
  case $offers in
    :files) _files ;;
    :folders) _files -/ ;;
    *) offers=(${offers/$'\t'/:}); _describe hookproof offers ;;
  esac
}
if [[ $funcstack[1] == _hookproof ]]; then _hookproof "$@"; else compdef _hookproof hookproof; fi
`

const fish = `# fish completion for hookproof
function __hookproof_offers
  set -l word (commandline -ct)
  set -l offers (hookproof completion fish --line=(string join ' ' -- (commandline -opc) "$word"))
  set -l value (string replace -r -- '^--[a-z-]+=' '' "$word")
  switch "$offers"
    case :files; set offers (__fish_complete_path "$value")
    case :folders; set offers (__fish_complete_directories "$value")
  end
  set -l flag (string match -r -- '^--[a-z-]+=' "$word")
  printf '%s\n' "$flag"$offers
end
complete -c hookproof -f -a '(__hookproof_offers)'
`

// powerShell leaves paths to PowerShell, which proposes them when a completer proposes nothing.
const powerShell = `# PowerShell completion for hookproof
Register-ArgumentCompleter -Native -CommandName hookproof, hookproof.exe -ScriptBlock {
  param($word, $ast, $position)
  $before = $ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $position }
  $flag = if ($word -match '^--[a-z-]+=') { $Matches[0] }
  foreach ($answer in hookproof completion powershell ("--line=$before $word" -replace '["\\]')) {
    $offer, $help = $answer -split '\t'
    if ($offer -notlike ':*' -and "$flag$offer".StartsWith($word, 'OrdinalIgnoreCase')) {
      [System.Management.Automation.CompletionResult]::new("$flag$offer", $offer, 'ParameterValue', "$offer $help")
    }
  }
}
`
