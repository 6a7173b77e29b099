#!/usr/bin/env bash
# run.sh DIR RUNS [TARGET...]: builds the fuzzers in DIR with clang, and gives each that many inputs,
# or a tenth as many if it is slow. Each starts from its seeds alone, and from TILECOUNT_TEST_SEED.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
mkdir -p "$1"
cd "$1"
rm -f ./*.o
runs=$2
shift 2
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(ls "$here/seeds")

# Only the readers and what they rest on steer the fuzzer; the engines just have to link.
sanitize=(-O1 -gline-tables-only "-fsanitize=address,undefined" -fno-sanitize-recover=all)
flags=(-std=c11 -D_GNU_SOURCE '-DPACKAGE_VERSION="fuzz"' -I"$root/src" -I"$root/tests" -I.)
mkdir -p problem
awk -f "$root/src/problem/catalogue.awk" "$root/src/problem/catalogue.tsv" >problem/catalogue_rows.h
mapfile -t steering < <(find "$root"/src/{base,problem,store,text,request/merge.c} -name '*.c')
mapfile -t others < <(find "$root/src" -name '*.c' ! -name '*_avx*' ! -path "$root/src/cli/*" |
    grep -vxFf <(printf '%s\n' "${steering[@]}"))
# Two folders may each have a file of one name, so an object is named by its whole path.
compile() {
    local source=${1#"$root/src/"}
    clang "${flags[@]}" "${@:2}" -c "$1" -o "${source//\//-}.o"
}
(for file in "${others[@]}"; do compile "$file" -O0; done) &
for file in "${steering[@]}"; do
    compile "$file" "${sanitize[@]}" -fsanitize=fuzzer-no-link
done
wait $!

fuzz() {
    # These two are slow: one writes files, and the other works out large numbers.
    local inputs=$runs
    [[ $1 != checkpoints && $1 != expressions ]] || inputs=$((runs / 10))
    clang "${flags[@]}" "${sanitize[@]}" -fsanitize=fuzzer "$here/$1.c" ./*.o -lgmp -lm -o "$1"
    rm -rf "$1.corpus"
    mkdir "$1.corpus"
    "./$1" -runs="$inputs" -reload=0 -max_len=4096 -timeout=30 -seed="${TILECOUNT_TEST_SEED:-1}" \
        "$1.corpus" "$here/seeds/$1" >"$1.log" 2>&1 || {
        tail -n 60 "$1.log"
        return 1
    }
    echo "$1: $(tail -n 1 "$1.log")"
}

for target in "${targets[@]}"; do
    fuzz "$target"
done
