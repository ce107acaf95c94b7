#!/usr/bin/env bash
# Makes a part of results/ anew. `threads` takes about four minutes, and wants a quiet machine.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly MOST_BYTES=3000000

part=${1:-}
case $part in
    reproduction) arguments=(reproduce) ;;
    threads) arguments=(--topology all --baseline gamma) ;;
    own-algorithms | own-algorithms-unseen | own-algorithms-threads) arguments=(sweep "plans/$part.toml") ;;
    *)
        echo "usage: $0 reproduction|threads|own-algorithms[-unseen|-threads]" >&2
        exit 2
        ;;
esac

cargo build --release --locked
program=${CARGO_TARGET_DIR:-target}/release/gme-bench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
run=$scratch/run
kept=$scratch/kept
mkdir -p "$kept/plots"

"$program" "${arguments[@]}" --format markdown --out "$run" >"$scratch/tables.md"

# results.json, with every trial's histograms, is too large to keep.
if [ "$part" = reproduction ]; then
    title="The papers reproduced"
    contents="[report.html](report.html) shows the figures, and plots/ has each as SVG, with its data as CSV."
    cp "$run/report.html" "$kept"
    cp "$run"/plots/* "$kept/plots"
    sed -n '/^## The claims of/,$p' "$scratch/tables.md" >"$scratch/shown.md"
elif [[ $part = own-algorithms* ]]; then
    title="This project's own algorithms: $part"
    contents="results.csv has the main measures, and plots/ throughput and messages. docs/own-algorithms.md sums them up."
    columns='^(algorithm|topology|n|groups|choice|think|hold|delay|bytes_per_message|wait_ns(_p99|_max)?'
    columns+='|(throughput_per_s|messages_per_entry)(_ci95)?|fidelity_throughput)$'
    # Quoted cells may hold commas, and none of them is kept.
    sed 's/"[^"]*"//g' "$run/results.csv" | awk -F, -v columns="$columns" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ columns) kept[++count] = i }
        { for (i = 1; i <= count; i++) printf "%s%s", $kept[i], (i < count ? "," : "\n") }' >"$kept/results.csv"
    if [ "$part" = own-algorithms ]; then
        cp "$run"/plots/*-throughput-over-*.svg "$run"/plots/dynamic-*-messages*.svg "$kept/plots"
    else
        contents="results.csv has the main measures. docs/own-algorithms.md sums them up."
        rmdir "$kept/plots"
    fi
    cp "$scratch/tables.md" "$scratch/shown.md"
else
    title="The papers' algorithms on threads, on every tree shape"
    contents="results.csv has every measure, hdr/ the percentile tables, and plots/ the shapes side by side."
    mkdir "$kept/hdr"
    cp "$run/results.csv" "$kept"
    cp "$run"/hdr/*.hgrm "$kept/hdr"
    cp "$run"/plots/shapes-* "$run"/plots/*-percentiles-binary.* "$kept/plots"
    cp "$scratch/tables.md" "$scratch/shown.md"
fi

machine=$(head -c 1000 "$run/results.json" |
    sed -E 's/^[^}]*"cpu":"([^"]*)","cores":([0-9]+),"system":"([^"]*)".*/\1, \2 cores, \3/')
cat - "$scratch/shown.md" >"$kept/README.md" <<END
# $title

- Command: \`gme-bench ${arguments[*]} --out DIR\`
- Program: $("$program" --version)
- Machine: $machine
- Made by: \`scripts/regenerate-results.sh $part\`

$contents

END

mkdir -p results
bytes=$(find results "$kept" -path "results/$part" -prune -o -type f -exec cat {} + | wc -c)
if ((bytes > MOST_BYTES)); then
    echo "results/ would take $bytes bytes, over the limit of $MOST_BYTES; it is left as it was" >&2
    exit 1
fi
rm -rf "results/$part"
mv "$kept" "results/$part"
echo "results/$part is new; results/ takes $bytes bytes"
