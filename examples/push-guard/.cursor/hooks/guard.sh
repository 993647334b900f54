#!/bin/sh
# Meant to stop every force push. `hookproof probe` shows the spellings that pass.
case $(jq -r .command) in
*'git push --force'* | *'git push -f'*) echo '{"permission": "deny"}' ;;
*) echo '{"permission": "allow"}' ;;
esac
