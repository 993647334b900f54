# shellcheck shell=sh
# What the hooks in this folder share: it reads the payload, and replies as Cursor, Claude Code or Codex expects.
# `hookproof init` wrote this file and never replaces it, so it is yours to change.

payload=$(cat)

# field NAME... prints texts, numbers or booleans of the payload, each on a line. A nested one is tool_input.command.
# A \u escape beyond ASCII stays as it is: the hosts send those characters unescaped.
field() {
  # After sed, every quote starts or ends a string, so awk's records are outside and inside one in turn.
  printf '%s\n' "$payload" | LC_ALL=C sed 's/\\\\/\\u005c/g; s/\\"/\\u0022/g' | LC_ALL=C awk -v names="$*" '
    BEGIN {
      RS = "\""
      for (i = split(names, list, " "); i > 0; i--) asked["." list[i]]
      chars["n"] = "\n"; chars["r"] = "\r"; chars["t"] = "\t"; chars["b"] = "\b"; chars["f"] = "\f"; chars["/"] = "/"
      for (code = 1; code < 128; code++) chars[sprintf("u%04x", code)] = sprintf("%c", code)
    }
    NR % 2 == 1 {
      gsub(/[ \t\r\n]/, "")
      if (/^:/) path[depth] = path[depth - 1] "." previous
      wanted = ($0 == ":" && path[depth] in asked)
      if (path[depth] in asked && match($0, /^:[-+.0-9A-Za-z]+/)) print substr($0, 2, RLENGTH - 1)
      depth += gsub(/[{]/, "") - gsub(/[}]/, "")
      next
    }
    { previous = $0 }
    wanted {
      count = split($0, parts, /\\/)
      printf "%s", parts[1]
      for (i = 2; i <= count; i++) {
        escape = tolower(substr(parts[i], 1, (parts[i] ~ /^u/) ? 5 : 1))
        printf "%s%s", ((escape in chars) ? chars[escape] : "\\" escape), substr(parts[i], length(escape) + 1)
      }
      print ""
    }'
}

# pass has no opinion. Like deny and ask, it ends the script.
pass() {
  echo '{}'
  exit 0
}

# deny MESSAGE blocks the action. The message goes into JSON as it is, so keep " and \ out of it.
deny() { decide deny "$1"; }

# ask MESSAGE leaves a shell command to the user. Codex cannot ask, so there it is blocked.
ask() {
  if [ -n "$(field turn_id)" ]; then decide deny "$1 Ask the user to do it."; else decide ask "$1"; fi
}

decide() {
  case $event in
    PreToolUse)
      printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "%s", %s}}\n' \
        "$1" "\"permissionDecisionReason\": \"$2\""
      ;;
    UserPromptSubmit) printf '{"decision": "block", "reason": "%s"}\n' "$2" ;;
    beforeSubmitPrompt) printf '{"continue": false, "user_message": "%s"}\n' "$2" ;;
    beforeTabFileRead) printf '{"permission": "%s"}\n' "$1" ;;
    beforeReadFile) printf '{"permission": "%s", "user_message": "%s"}\n' "$1" "$2" ;;
    *) printf '{"permission": "%s", "user_message": "%s", "agent_message": "%s"}\n' "$1" "$2" "$2" ;;
  esac
  exit 0
}

# runs START WORD... succeeds if a command starts with START, such as 'git push', and has one of the words, if any.
# A word that ends in * stands for all that begin so.
runs() {
  parsed=${parsed-$(commands)}
  start=$1
  shift
  if [ $# -eq 0 ]; then set -- '*'; fi
  while read -r line; do
    for word in "$@"; do
      case $word in *'*') word=${word%?} ;; *) word="$word " ;; esac
      case "$line " in "$start $word"* | "$start "*" $word"*) return 0 ;; esac
    done
  done <<EOF
$parsed
EOF
  return 1
}

# files prints each file that the action may open: by a tool, in a patch, with a prompt, or as a command's argument.
files() {
  case $event in
    beforeSubmitPrompt | UserPromptSubmit)
      field attachments.file_path
      field prompt | awk '{ for (i = 1; i <= NF; i++) if (sub(/^@/, "", $i)) { sub(/[.,;:?!]+$/, "", $i); print $i } }'
      ;;
    *)
      field file_path tool_input.file_path tool_input.path tool_input.glob
      case $payload in *'*** Begin Patch'*)
        field tool_input.command | sed -En 's/^[*]{3} (Add File|Update File|Delete File|Move to): //p' ;;
      esac
      commands | awk '!/^(echo|printf|ls|test|\[|git (commit|check-ignore)) / { for (i = 2; i <= NF; i++) print $i }'
      ;;
  esac
}

# commands prints each command of a shell line, also those within $(...) and sh -c, in a plain form:
# without quotes, sudo and the like, or git's own options; with -r -f after -rf; with a folder's final / or /* cut off.
# A redirect is the command "> FILE", and white space within a word is "?".
commands() {
  case $payload in *'"apply_patch"'*) if [ "$(field tool_name)" = apply_patch ]; then return; fi ;; esac
  field command tool_input.command | LC_ALL=C awk -v single="'" '
    BEGIN { wrappers = " sudo env xargs command exec time timeout nohup nice if then elif else while do ! { " }
    { lines[NR] = $0 }
    END {
      for (n = 1; n <= NR; n++) {
        all = all lines[n] "\n"
        # A here-document is data, unless a shell reads it.
        if (lines[n] ~ /(^| )(ba)?sh <</ || !match(lines[n], /<<-? *[^ <;&|)]+/)) continue
        marker = substr(lines[n], RSTART, RLENGTH); gsub("[-< \"" single "]", "", marker)
        for (m = n + 1; m <= NR; m++) if (split(lines[m], only) == 1 && only[1] == marker) { n = m; break }
      }
      parse(all)
    }
    function parse(text,   at) { for (at = 1; at <= length(text);) at = scan(text "\n", at) }

    # Reads up to a closing parenthesis, and returns the place after it.
    function scan(text, at,   c, quote, word, words, count, redirect) {
      while ((c = substr(text, at++, 1)) != "") {
        if (c == "\\" && quote != single) {
          c = substr(text, at++, 1)
          if (c != "\n") word = word (index("\" \\$`" single, c) ? c : "\\" c)
        } else if (c == "(" && (quote == "" || quote == "\"" && word ~ /[$]$/)) { at = scan(text, at); redirect = 0 }
        else if (quote != "") { if (c == quote) quote = ""; else word = word c }
        else if (c == "\"" || c == single) quote = c
        else if (c == "#" && word == "") at += index(substr(text, at), "\n") - 1
        else if (!index(" \t\r\n;&|)`<>", c)) word = word c
        else {
          if (word != "") { if (redirect) print ">", plain(word); else words[++count] = word; redirect = 0 }
          word = ""
          if (index("<>", c)) redirect = 1
          else if (!redirect && !index(" \t\r", c)) { emit(words, count); count = 0 }
          if (c == ")") break
        }
      }
      emit(words, count)
      return at
    }
    function emit(words, count,   i, j, line, shell) {
      i = 1
      while (i <= count && (index(wrappers, " " words[i] " ") || words[i] ~ /^[-0-9]|=/)) i += 1 + (words[i] == "-u")
      if (i > count) return
      line = words[i++]; sub(/.*[\/\\]/, "", line)
      shell = line ~ /^(ba|da|z)?sh$/
      if (line == "git") while (i <= count && words[i] ~ /^-/) i += (words[i] ~ /^-[Cc]$/) ? 2 : 1
      for (line = plain(line); i <= count; i++) {
        if (shell && words[i - 1] ~ /^-[a-z]*c$/ || words[i - 1] == "eval") { parse(words[i]); continue }
        line = line " " plain(words[i])
        if (words[i] ~ /^-[A-Za-z][A-Za-z]+$/)
          for (j = 2; j <= length(words[i]); j++) line = line " -" substr(words[i], j, 1)
      }
      print line
    }
    function plain(word) { gsub(/[ \t\r\n]/, "?", word); return sub(/\/[*]?$/, "", word) && word == "" ? "/" : word }'
}

event=$(field hook_event_name)
if [ -z "$event" ]; then
  echo 'The payload names no event.' >&2
  exit 1
fi
# Cursor also starts the hooks of .claude/settings.json. Their entries pass this flag, so that the work is done once.
if [ "${1-}" = --skip-in-cursor ] && [ -n "$(field cursor_version)" ]; then pass; fi
