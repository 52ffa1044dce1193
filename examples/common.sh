#!/bin/bash
# What each example's `run` starts with. It leaves the shell in a scratch folder that holds a copy
# of the example's sources, with loopcorr on the PATH and its plugin in $plugin.
#
# LOOPCORR_BUILD names the build folder, if that is not build/.
set -euo pipefail

example=$(dirname "$(realpath "$0")")
build=$(realpath --canonicalize-missing "${LOOPCORR_BUILD:-$example/../../build}")
plugin=$build/loopcorr.so
if [[ ! -x $build/loopcorr || ! -f $plugin ]]; then
  echo "$0: loopcorr and its plugin are not in $build; run scripts/quickstart" >&2
  exit 2
fi
PATH=$build:$PATH

scratch=$(mktemp --directory)
trap 'rm -r "$scratch"' EXIT
cp "$example"/*.c "$scratch"
cd "$scratch"

# Prints a command, then runs it.
show() {
  local word line=\$
  for word; do
    [[ $word == *' '* ]] && word="'$word'"
    line+=" $word"
  done
  echo "$line"
  "$@"
}
