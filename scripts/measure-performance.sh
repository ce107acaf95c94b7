#!/usr/bin/env bash
# Prints the figures of docs/performance.md. It takes about seven minutes, and wants a quiet machine.
# Needs GNU time and jq. Usage: measure-performance.sh [peers|scale|wide]...
set -euo pipefail
cd "$(dirname "$0")/.."
cargo bench --bench peers --no-run --quiet
cargo build --release --quiet
program=$(realpath "${CARGO_TARGET_DIR:-target}/release/gme-bench")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# row LABEL ARGUMENT...: the median of three runs, by wall-clock time.
row() {
    local label=$1 seconds kilobytes messages
    shift
    read -r seconds kilobytes < <(for _ in 1 2 3; do
        rm -rf "$scratch/out"
        env time -f '%e %M' -o "$scratch/time" "$program" "$@" --format json >"$scratch/result" 2>"$scratch/errors" ||
            { cat "$scratch/errors" >&2 && exit 1; }
        cat "$scratch/time"
    done | sort -n | sed -n 2p)
    messages=$(jq '[.results[]? | .entries * (.messages_per_entry.mean // 0)] | add // 0' "$scratch/result")
    awk -v label="$label" -v seconds="$seconds" -v kilobytes="$kilobytes" -v messages="$messages" 'BEGIN {
        each = messages > 1e5 ? sprintf("%.0f", 1e9 * seconds / messages) : ""
        printf "| %s | %.2f | %.0f | %s |\n", label, seconds, kilobytes / 1024, each
    }'
}

header() { printf '\n| %s | Seconds | Peak MiB | ns a message |\n|---|--:|--:|--:|\n' "$1"; }

peers() { cargo bench --bench peers --quiet; }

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
    for rows in 500000 5000000; do
        awk -v rows="$rows" 'BEGIN { print "at_s,group,hold_ms"; for (i = 0; i < rows; i++) printf "%.1f,m%d,%d\n", i / 10, i * i % 5, i % 20 }' >"$scratch/trace.csv"
        row "raymond on a trace of $rows rows" "${one[@]}" --algorithm raymond --trace "$scratch/trace.csv"
    done
    for rows in 10000 100000; do
        awk -v n="$rows" 'BEGIN { for (i = 1; i < n; i++) printf "s%d,s%d,exp:%dms\n", (i - 1) / 2, i, 1 + i % 5 }' >"$scratch/edges.csv"
        row "optimal on a file of $rows processes" "${one[@]}" --algorithm optimal --topology "$scratch/edges.csv" --requests 2
    done
}

[ $# -gt 0 ] || set -- peers scale wide
for part in "$@"; do
    case $part in
        peers) peers ;;
        scale) scale ;;
        wide) wide ;;
        *) echo "usage: $0 [peers|scale|wide]..." >&2 && exit 2 ;;
    esac
done
