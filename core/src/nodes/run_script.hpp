#pragma once

#include <string_view>

namespace hibana::detail {

/// A bundle's `run`. The file `terms` beside it sets `program`, `python`, `named_python`, `folder`
/// and the arguments. `HIBANA_COMMAND` stands in for a program that was left out.
///
/// The loader remembers which folders of its path are missing, so the one for late libraries is
/// made before the program starts. An executor's last word is where its package lay on the driver.
inline constexpr std::string_view run_script = R"sh(#!/bin/sh
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit
ticket=$1
. "$here/terms"
refuse() {
  printf 'hibana: %s %s\n' "$(uname -n)" "$*" >&2
  exit 2
}

case $program in
  /*) file=$program && [ -f "$file" ] || refuse "has no program $file" ;;
  *) file=$here/bin/$program ;;
esac
if [ -n "$python" ]; then
  probe='import importlib.util, sys
sys.path[:1] = sys.argv[1:][-1:]
sys.exit(not importlib.util.find_spec("hibana"))'
  has_hibana() { "$command" -c "$probe" "$@" </dev/null 2>/dev/null; }
  for command in "${named_python:-$python}" "${named_python:-python3}" ''; do
    [ -n "$command" ] || refuse "has no Python with the hibana package at" \
      "${named_python:-$python or as python3}; install the package on every node, and name its" \
      "Python with spark.pyspark.python or PYSPARK_PYTHON"
    has_hibana ${ticket:+"$@"} && break
  done
  [ -z "$program" ] || set -- "$file" "$@"
else
  command=$file
  [ -e "$command" ] || command=$HIBANA_COMMAND
  export LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
fi

[ -d "${TMPDIR:-}" ] || unset TMPDIR
new_folder() { mktemp -d "${TMPDIR:-/tmp}/hibana-node-XXXXXXXX"; }
if [ -n "$ticket" ]; then
  own=$(new_folder) && mkdir "$own/lib" || refuse "has no temporary folder; set TMPDIR"
  export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$own/lib"
  export HIBANA_NODE_FOLDER="$own" HIBANA_TICKET="$ticket"
  unset HIBANA_SUBMITTED
  exec "$command" "$@" --hibana-executor
fi

export HIBANA_SUBMITTED="$here" PYTHONUNBUFFERED=1
for module in "$here"/python/*; do
  if [ -f "$module" ] && [ "${module%.py}" = "$module" ]; then
    PYTHONPATH=$module${PYTHONPATH:+:$PYTHONPATH}
  fi
done
[ ! -d "$here/python" ] || export PYTHONPATH="$here/python${PYTHONPATH:+:$PYTHONPATH}"
case $command in /*) ;; */*) command=$PWD/$command ;; esac
if ! cd -- "$folder" 2>/dev/null; then
  own=$(new_folder) && cd -- "$own" || refuse "has no temporary folder; set TMPDIR"
  [ ! -d "$here/files" ] || find "$here/files" -mindepth 1 -maxdepth 1 -exec ln -s {} . \;
  printf 'notice: %s has no folder %s, so what the driver writes to a relative path is not kept\n' \
    "$(uname -n)" "$folder" >&2
fi
exec "$command" "$@"
)sh";

}  // namespace hibana::detail
