#!/usr/bin/env bash
# Prints the figures of docs/performance.md. It takes about 25 minutes, and wants a quiet machine.
# Needs GNU time, jq, and for `released` the history. Usage: measure-performance.sh [peers|released|scale|wide|tenfold]...
set -euo pipefail
cd "$(dirname "$0")/.."
readonly RELEASED=eb92c47
cargo build --release --quiet
program=$(realpath "${CARGO_TARGET_DIR:-target}/release/gme-bench")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# timed PROGRAM ARGUMENT...: prints the seconds and kilobytes of one run, and leaves its JSON in $scratch/result.
timed() {
    rm -rf "$scratch/out"
    env time -f '%e %M' -o "$scratch/time" "$@" --format json >"$scratch/result" 2>"$scratch/errors" ||
        { cat "$scratch/errors" >&2 && exit 1; }
    cat "$scratch/time"
}

median() { sort -n | awk '{ lines[NR] = $0 } END { print lines[int((NR + 1) / 2)] }'; }

median_of_three() { for _ in 1 2 3; do timed "$program" "$@"; done | median; }

# row LABEL ARGUMENT...
row() {
    local label=$1 figures messages
    shift
    figures=$(median_of_three "$@")
    messages=$(jq '[.results[]? | .entries * (.messages_per_entry.mean // 0)] | add // 0' "$scratch/result")
    awk -v label="$label" -v messages="$messages" '{
        each = messages > 1e5 ? sprintf("%.0f", 1e9 * $1 / messages) : ""
        printf "| %s | %.2f | %.0f | %s |\n", label, $1, $2 / 1024, each
    }' <<<"$figures"
}

header() { printf '\n| %s | Seconds | Peak MiB | ns a message |\n|---|--:|--:|--:|\n' "$1"; }

peers() { cargo bench --bench peers --quiet; }

# in_turns LABEL ROUNDS ARGUMENT...: both versions, by turns. Leaves their rows in $scratch/rows-old and rows-new.
in_turns() {
    local label=$1 rounds=$2 version
    local -A programs=([old]=$old [new]=$program)
    shift 2
    rm -f "$scratch"/{rows,times}-*
    for _ in $(seq "$rounds"); do
        for version in old new; do
            timed "${programs[$version]}" "$@" >>"$scratch/times-$version"
            jq -c '.results[] | {algorithm, fidelity: .fidelity.throughput.mean}' "$scratch/result" >>"$scratch/rows-$version"
        done
    done
    paste <(median <"$scratch/times-old") <(median <"$scratch/times-new") |
        awk -v label="$label" '{ printf "| %s | %.2f | %.2f | %.2f |\n", label, $1, $3, $1 / $3 }'
}

# fidelities KEY: of the last `in_turns`, a row for each value of this jq expression.
fidelities() {
    jq -rn --slurpfile old "$scratch/rows-old" --slurpfile new "$scratch/rows-new" "def key: $1;"'
        def shown: . * 1000 | round / 1000;
        def cell($row): map(select(key == $row).fidelity) | "\(add / length | shown) (\(min | shown) to \(max | shown))";
        ($new | map({(key): 0}) | add | keys_unsorted[]) as $row | "| \($row) | \($old | cell($row)) | \($new | cell($row)) |"'
}

released() {
    local source=${CARGO_TARGET_DIR:-target}/$RELEASED old name
    mkdir -p "$source"
    git archive "$RELEASED" | tar -x -C "$source"
    cargo build --release --locked --quiet --manifest-path "$source/Cargo.toml" --target-dir "$source/target"
    old=$source/target/release/gme-bench

    printf '\n| Seconds | 0.1.0 | Now | Times as fast |\n|---|--:|--:|--:|\n'
    in_turns "the default run" 10
    fidelities .algorithm >"$scratch/fidelities"
    printf 'algorithm = ["alpha", "beta", "gamma", "optimal"]\ngroups = [2, 10]\nduration = "700ms"\n' >"$scratch/plan.toml"
    in_turns "a sweep of 40 trials of tree algorithms, on threads" 3 sweep "$scratch/plan.toml" --out "$scratch/out"
    fidelities '"the rows of the sweep"' >>"$scratch/fidelities"
    in_turns reproduce 3 reproduce --out "$scratch/out"
    local one=(--engine sim --trials 1 --delay exp:200us --think exp:500us)
    for name in ricart-agrawala ra2; do
        in_turns "$name, simulated, a million entries" 3 "${one[@]}" --algorithm "$name" --topology complete --requests 40000
    done
    in_turns "optimal, simulated, five million entries" 3 "${one[@]}" --algorithm optimal --requests 200000
    printf '\n| Fidelity of throughput: mean (range) | 0.1.0 | Now |\n|---|---|---|\n'
    cat "$scratch/fidelities"
}

scale() {
    local one=(--engine sim --trials 1 --algorithm optimal)
    header "Scale, simulated"
    row "optimal, n=1,000, a million entries" "${one[@]}" --n 1000 --requests 1000
    row "optimal, n=100,000, a million entries" "${one[@]}" --n 100000 --requests 10
    row "optimal, n=25, a window of 10 s" "${one[@]}" --duration 10s
    row "optimal, n=25, a window of 1,000 s" "${one[@]}" --duration 1000s
    printf 'engine = "sim"\ngroups = [2, 5, 10, 25]\nrequests = 250\n' >"$scratch/plan.toml"
    RAYON_NUM_THREADS=1 row "a sweep of 120 trials, 1 worker" sweep "$scratch/plan.toml" --out "$scratch/out"
    RAYON_NUM_THREADS=2 row "the same, 2 workers" sweep "$scratch/plan.toml" --out "$scratch/out"
}

wide() {
    local one=(--engine sim --trials 1) rows
    header "Other work"
    row "one request, n=2, the six default algorithms, simulated" "${one[@]}" --n 2 --requests 1
    row "the same on threads" --trials 1 --n 2 --requests 1
    row "the default comparison, simulated, with all files saved" --engine sim --out "$scratch/out"
    row "ra1 on a line of 1,000" "${one[@]}" --algorithm ra1 --topology line --n 1000 --requests 2
    row "ra2 on a line of 1,000" "${one[@]}" --algorithm ra2 --topology line --n 1000 --requests 2
    row "optimal on a star of 100,000" "${one[@]}" --algorithm optimal --topology star --n 100000 --requests 3
    row "optimal, n=1,000, a million groups" "${one[@]}" --algorithm optimal --n 1000 --groups 1000000 --requests 4
    row "optimal on a line of 10,000, with 1,000 groups" "${one[@]}" --algorithm optimal --topology line --n 10000 --groups 1000 --requests 1
    for rows in 500000 5000000; do
        awk -v rows="$rows" 'BEGIN { print "at_s,group,hold_ms"; for (i = 0; i < rows; i++) printf "%.1f,m%d,%d\n", i / 10, i * i % 5, i % 20 }' >"$scratch/trace.csv"
        row "raymond on a trace of $rows rows" "${one[@]}" --algorithm raymond --trace "$scratch/trace.csv"
    done
    for rows in 10000 100000; do
        awk -v n="$rows" 'BEGIN { for (i = 1; i < n; i++) printf "s%d,s%d,exp:%dms\n", (i - 1) / 2, i, 1 + i % 5 }' >"$scratch/edges.csv"
        row "optimal on a file of $rows processes" "${one[@]}" --algorithm optimal --topology "$scratch/edges.csv" --requests 2
    done
}

# pair LABEL ARGUMENT...: in the arguments, ^ stands for nothing and then for 0.
pair() {
    local label=$1 small large
    shift
    small=$(median_of_three "${@//^/}")
    large=$(median_of_three "${@//^/0}")
    awk -v label="$label" '{ printf "| %s | %.2f | %.2f | %.0f |\n", label, $1, $3, $4 / 1024 }' <<<"$small $large"
}

tenfold() {
    local zero sim=(--engine sim) gpu=(--trace "$scratch/log^.csv" --switch-cost 300ms --slots 4)
    for zero in "" 0; do
        awk -v rows="20000$zero" 'BEGIN { print "at_s,group,hold_ms"; for (i = 0; i < rows; i++) printf "%.2f,m%d,%d\n", i / 5 + i % 7 / 50, i * i % 13, 5 + i % 90 }' >"$scratch/log$zero.csv"
        printf 'engine = "sim"\nalgorithm = "trees"\nrequests = 20\ngroups = [%s]\n' "$(seq -s, "20$zero")" >"$scratch/plan$zero.toml"
        timed "$program" sweep "$scratch/plan$zero.toml" --out "$scratch/sweep$zero" >/dev/null
    done
    printf '\n| Command, and what grows | Seconds | At ten times | Peak MiB there |\n|---|--:|--:|--:|\n'
    pair "the default comparison, simulated: 25 processes" "${sim[@]}" --n 25^
    pair "the same with --out and --passages: 5 trials" "${sim[@]}" --trials 5^ --out "$scratch/out" --passages
    pair "sweep: 20 scenarios" sweep "$scratch/plan^.toml" --out "$scratch/out"
    pair "report of that" report "$scratch/sweep^"
    pair "diff of that" diff "$scratch/sweep^" "$scratch/sweep^"
    pair "capacity of two policies: 20,000 rows" capacity --slo 'start_ns_p99<5s' --algorithm greedy,balanced "${gpu[@]}"
    pair "check of optimal: 2,000 schedules" check --algorithm optimal --no-search --schedules 2000^
    pair "show of optimal: 20 processes" show --algorithm optimal --n 20^ --requests 20
    pair "--clients: 4 a site" "${sim[@]}" --algorithm optimal,central --clients 4^ --requests 500
    pair "--handling and --bandwidth: 200 requests" "${sim[@]}" --handling 7us --bandwidth 100Mbit --requests 200^
    pair "--pause: a window of 4 s" "${sim[@]}" --pause holder@1s+300ms --duration 4^s
    pair "--external: 200 requests" "${sim[@]}" --external "python3 examples/starter.py" --n 5 --requests 200^
}

[ $# -gt 0 ] || set -- peers released scale wide tenfold
for part in "$@"; do
    case $part in
        peers) peers ;;
        released) released ;;
        scale) scale ;;
        wide) wide ;;
        tenfold) tenfold ;;
        *) echo "usage: $0 [peers|released|scale|wide|tenfold]..." >&2 && exit 2 ;;
    esac
done
