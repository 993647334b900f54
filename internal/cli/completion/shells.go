package completion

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
