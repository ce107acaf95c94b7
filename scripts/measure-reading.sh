#!/usr/bin/env bash
# Times the reading of one log as CSV and as gzipped JSON lines, beside unpacking alone.
# Needs GNU time and 400 MB in TMPDIR. Usage: measure-reading.sh [ROWS]
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${PROGRAM:-} ]] || cargo build --release --quiet
program=$(realpath "${PROGRAM:-${CARGO_TARGET_DIR:-target}/release/gme-bench}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

awk -v rows="${1:-5000000}" 'BEGIN {
    srand(1)
    print "timestamp,model,status,usage.input_tokens,usage.output_tokens" >"log.csv"
    for (at = 1772442000000; rows--; at += int(200 * rand())) {
        model = "model-" int(8 * rand()); given = int(4000 * rand()); made = 1 + int(500 * rand())
        printf "%.0f,%s,200,%d,%d\n", at, model, given, made >"log.csv"
        printf "{\"timestamp\": %.0f, \"model\": \"%s\", \"status\": 200, ", at, model
        printf "\"usage\": {\"input_tokens\": %d, \"output_tokens\": %d}}\n", given, made
    }
}' | gzip >log.jsonl.gz

# row LABEL COMMAND...: the median of three runs, by CPU time.
row() {
    local label=$1
    shift
    for _ in 1 2 3; do
        env time -f '%U %S %e %M' -o measured "$@" >/dev/null 2>errors || { cat errors >&2 && exit 1; }
        awk -v label="$label" '{ printf "| %s | %.2f | %.2f | %.0f |\n", label, $1 + $2, $3, $4 / 1024 }' measured
    done | sort -t '|' -k 3n | sed -n 2p
}

# Every row is read and kept before --to cuts, and then little is left to simulate.
reading=("$program" --engine sim --algorithm central --trials 1 --to 1s
    --columns 'at=timestamp:1ms,group=model,hold=usage.output_tokens:20ms' --trace)
printf '| Log | CPU seconds | Seconds | Peak MiB |\n|---|--:|--:|--:|\n'
row "zcat and wc -l" sh -c 'zcat log.jsonl.gz | wc -l'
row "CSV" "${reading[@]}" log.csv
row "gzipped JSON lines" "${reading[@]}" log.jsonl.gz
