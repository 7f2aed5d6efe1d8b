#!/bin/sh
# embed.sh FOLDER OUTPUT: writes the folder's text files as a Swift dictionary.
set -eu
cd "$1"
{
  echo 'let publicFiles: [String: String] = ['
  find . -type f | grep -E '\.(html|js|css|svg|json|yaml)$' | grep -v '/tsconfig\.json$' | LC_ALL=C sort |
    while read -r file; do
      printf '"%s": #####"""\n' "${file#./}"
      cat "$file"
      printf '\n"""#####,\n'
    done
  echo ']'
} >"$2.new"
# An untouched output spares the compiler.
if cmp -s "$2.new" "$2"; then rm "$2.new"; else mv "$2.new" "$2"; fi
