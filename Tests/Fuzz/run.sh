#!/bin/sh
# Usage: run.sh FOLDER SECONDS TARGET. Runs one built target, and prints its last figures or what it found.
set -eu
fuzzer=$1/$3
mkdir -p "$fuzzer.corpus"

# Swift's own crash handler would keep libFuzzer from saving the input.
if SWIFT_BACKTRACE=enable=no "$fuzzer" -max_total_time="$2" -timeout=10 -dict=Tests/Fuzz/dictionary.txt \
  -artifact_prefix="$fuzzer." "$fuzzer.corpus" "Tests/Fuzz/Seeds/$3" 2>"$fuzzer.log"; then
  echo "$3: $(grep DONE "$fuzzer.log")"
else
  tail -n 60 "$fuzzer.log" | swift demangle --simplified
  echo "$3: failed; see $fuzzer.log"
  exit 1
fi
