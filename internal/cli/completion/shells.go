package completion

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
)

// bashScript keeps to what macOS's bash 3.2 knows. Bash makes three words of --flag=value.
const bashScript = `# bash completion for hookproof
_hookproof() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD-1]} command='' match
  local -a offer=(-W '')
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  if [[ $word == = ]]; then
    word=''
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD-2]}
  fi
  case "$command $flag $word" in
%s  esac
  [[ ${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "${offer[@]}" -- "$word")
}
complete -F _hookproof hookproof
`

func bashCompletion(commands []completable) string {
	var cases strings.Builder
	add := func(pattern string, o offer) {
		options := "-W " + quote.Sh(strings.Join(o.words, " "))
		if o.folders {
			options = "-d"
		} else if o.files {
			options = "-f"
		}
		fmt.Fprintf(&cases, "    %s) offer=(%s) ;;\n", pattern, options)
	}
	for _, c := range commands {
		for _, flag := range c.flags {
			if flag.value != nil {
				add(fmt.Sprintf("'%s --%s '*", c.name, flag.name), *flag.value)
			}
		}
		add(fmt.Sprintf("'%s '*' -'*", c.name), offer{words: c.flagNames()})
		add(fmt.Sprintf("'%s '*", c.name), c.argument)
	}
	return fmt.Sprintf(bashScript, &cases)
}

// zshScript works both when it is sourced and as the file _hookproof in $fpath.
const zshScript = `#compdef hookproof
_hookproof() {
  local command=''
  if ((CURRENT > 2)); then
    command=$words[2]
    shift words
    ((CURRENT--))
  fi
  case $command in
%s  esac
}
if [[ $funcstack[1] == _hookproof ]]; then _hookproof "$@"; else compdef _hookproof hookproof; fi
`

func zshCompletion(commands []completable) string {
	action := func(o offer) string {
		switch {
		case o.folders:
			return "_files -/"
		case o.files:
			return "_files"
		case len(o.words) > 0:
			return "(" + strings.Join(o.words, " ") + ")"
		}
		return " "
	}
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`)
	var cases strings.Builder
	for _, c := range commands {
		specs := []string{"1:argument:" + action(c.argument)}
		for _, flag := range c.flags {
			spec := fmt.Sprintf("--%s[%s]", flag.name, escape.Replace(flag.help))
			if flag.value != nil {
				spec = fmt.Sprintf("--%s=[%s]:%[1]s:%[3]s", flag.name, escape.Replace(flag.help), action(*flag.value))
			}
			if flag.repeats {
				spec = "*" + spec
			}
			specs = append(specs, spec)
		}
		fmt.Fprintf(&cases, "    '%s') _arguments", c.name)
		for _, spec := range specs {
			fmt.Fprintf(&cases, " \\\n      %s", quote.Sh(spec))
		}
		cases.WriteString(" ;;\n")
	}
	return fmt.Sprintf(zshScript, &cases)
}

func fishCompletion(commands []completable) string {
	escape := strings.NewReplacer(`\`, `\\`, "'", `\'`)
	options := func(o offer) string {
		switch {
		case o.folders:
			return "-f -a '(__fish_complete_directories (commandline -ct | string replace -r -- \"^--[a-z-]+=\" \"\"))'"
		case o.files:
			return "-F"
		}
		return "-f -a '" + strings.Join(o.words, " ") + "'"
	}
	var script strings.Builder
	script.WriteString("# fish completion for hookproof\nfunction __hookproof_in\n  set -l words (commandline -opc)\n" +
		"  test \"$words[2]\" = \"$argv[1]\"\nend\ncomplete -c hookproof -f\n")
	for _, c := range commands {
		start := fmt.Sprintf("complete -c hookproof -n '__hookproof_in %s'", c.name)
		if c.name != "" {
			fmt.Fprintf(&script, "complete -c hookproof -n __hookproof_in -a %s -d '%s'\n",
				c.name, escape.Replace(c.help))
			fmt.Fprintln(&script, start, options(c.argument))
		}
		for _, flag := range c.flags {
			fmt.Fprintf(&script, "%s -l %s -d '%s'", start, flag.name, escape.Replace(flag.help))
			if flag.value != nil {
				script.WriteString(" -r " + options(*flag.value))
			}
			script.WriteString("\n")
		}
	}
	return script.String()
}

// powershellScript leaves paths to PowerShell, which proposes them when a completer proposes nothing.
const powershellScript = `# PowerShell completion for hookproof
Register-ArgumentCompleter -Native -CommandName hookproof, hookproof.exe -ScriptBlock {
  param($word, $ast, $position)
  $offers = @{
%s  }
  $before = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $position } | ForEach-Object { $_.Extent.Text })
  $command = if ($before.Count -gt 1) { $before[1] } else { '' }
  $flag, $start = $before[-1], ''
  if ($word -match '^(--[a-z-]+)=') { $flag, $start = $Matches[1], $Matches[0] }
  $key = if ($offers.ContainsKey("$command $flag")) { "$command $flag" } elseif ($word -like '-*') { "$command -" } else { $command }
  foreach ($offer in $offers[$key]) {
    if ("$start$offer".StartsWith($word, 'OrdinalIgnoreCase')) {
      [System.Management.Automation.CompletionResult]::new("$start$offer", $offer, 'ParameterValue', $offer)
    }
  }
}
`

func powershellCompletion(commands []completable) string {
	var table strings.Builder
	add := func(key string, words []string) {
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = quote.PowerShell(word)
		}
		fmt.Fprintf(&table, "    '%s' = @(%s)\n", key, strings.Join(quoted, ", "))
	}
	for _, c := range commands {
		add(c.name, c.argument.words)
		add(c.name+" -", c.flagNames())
		for _, flag := range c.flags {
			if flag.value != nil {
				add(c.name+" --"+flag.name, flag.value.words)
			}
		}
	}
	return fmt.Sprintf(powershellScript, &table)
}
