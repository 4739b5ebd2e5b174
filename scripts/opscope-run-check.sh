#!/bin/sh
# The test that opscope_add_check() adds:
#
#   opscope-run-check.sh FOLDER CHECK-COMMAND... --run RECORD-COMMAND...
#
# Records into FOLDER, then runs the first command with the traces as its last arguments.
set -eu

folder=$1
shift

record() {
    while [ "$1" != --run ]; do
        shift
    done
    shift
    # With every call looked at, the verdict is never an estimate.
    OPSCOPE_DETAIL=full OPSCOPE_SKETCH=off OPSCOPE_TRACE=$folder/trace.csv "$@"
}

check() {
    recording=false
    for word; do
        shift
        [ "$word" != --run ] || recording=true
        $recording || set -- "$@" "$word"
    done
    exec "$@" "$folder"/trace*.csv
}

# An old trace must not stand in for a run that recorded nothing.
mkdir -p "$folder"
rm -f "$folder"/trace*.csv
record "$@" || {
    echo "opscope-check: cannot judge: the program ended with status $?" >&2
    exit 2
}
check "$@"
