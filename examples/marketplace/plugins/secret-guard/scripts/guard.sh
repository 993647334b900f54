#!/bin/sh
# Keeps the agent from files that hold secrets. It goes by names, so it does not see a search of a whole folder.
set -eu
# shellcheck source=/dev/null
. "$(dirname "$0")/hooklib.sh"

# In lower case and with one separator, because macOS, Windows, git and curl have more ways to spell a file.
paths=$(files | LC_ALL=C tr 'A-Z\134:@' 'a-z///')

while read -r path; do
  case ${path##*/} in
    *.example | *.sample | *.template) continue ;;
    .env | .env[.*]* | .netrc | .pypirc | .git-credentials) ;;
    id_rsa | id_ecdsa | id_ed25519 | *.pem | [!.]*.key | *.p12 | *.pfx) ;;
    *) case /$path in */.aws/credentials) ;; *) continue ;; esac ;;
  esac
  deny 'This file may hold secrets, so the agent must leave it alone.'
done <<EOF
$paths
EOF
pass
