#!/usr/bin/env bash
# Makes a part of results/ anew. `threads` takes about 90 s, and wants a quiet machine.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly MOST_BYTES=4500000

part=${1:-}
case $part in
    reproduction) arguments=(reproduce) ;;
    threads) arguments=(--topology all --baseline gamma) ;;
    field | own-algorithms | own-algorithms-unseen | own-algorithms-threads | busy-processes) arguments=(sweep "plans/$part.toml") ;;
    *)
        echo "usage: $0 reproduction|threads|field|own-algorithms[-unseen|-threads]|busy-processes" >&2
        exit 2
        ;;
esac

cargo build --release --locked
program=${CARGO_TARGET_DIR:-target}/release/gme-bench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
run=$scratch/run
kept=$scratch/kept
mkdir "$kept"

"$program" "${arguments[@]}" --format markdown --out "$run" >"$scratch/tables.md"

# results.json, with every trial's histograms, is too large to keep. So is every column of a long sweep.
columns='^(algorithm|topology|n|groups|choice|think|hold|delay|handling|bandwidth|utilization|bytes_per_message|wait_ns(_p99|_max)?'
columns+='|(throughput_per_s|messages_per_entry|round_size|forum_switches)(_ci95)?|fidelity_throughput)$'
if [[ $part == field ]]; then
    # What the map is made from, so that it can be made again without a run.
    columns='^(algorithm|topology|n|groups|choice|think|hold|delay|handling|requests|violations|marks|utilization'
    columns+='|bytes_per_message|round_size|wait_ns|(throughput_per_s|wait_ns_p99|hops_per_entry)(_ci95)?)$'
fi
# Quoted cells may hold commas, and none of them is kept.
sed 's/"[^"]*"//g' "$run/results.csv" | awk -F, -v columns="$columns" '
    NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ columns) kept[++count] = i }
    { for (i = 1; i <= count; i++) printf "%s%s", $kept[i], (i < count ? "," : "\n") }' >"$kept/results.csv"
# For size, the page keeps the plots of a sweep's curves, or of a comparison's first scenario.
from='<section id="details">'
if [[ $part == threads ]]; then
    from='id="scenario-2"'
fi
FROM=$from perl -0pe 's{\Q$ENV{FROM}\E.*?</section>}{$& =~ s#<h3>.*?<div class="plots">.*?</div>##gsr}se' \
    "$run/report.html" >"$kept/report.html"
cp "$scratch/tables.md" "$scratch/shown.md"
contents="[report.html](report.html) shows the plots, without most of those of single scenarios, and [results.csv](results.csv) has the main measures."

case $part in
    reproduction)
        title="The papers reproduced"
        cp "$run/plots/joung-fig-7-throughput-over-ricart-agrawala-choice-random-ra2.svg" "$kept/joung-fig-7.svg"
        sed -n '/^## The claims of/,$p' "$scratch/tables.md" >"$scratch/shown.md"
        ;;
    threads)
        title="The papers' algorithms on threads, on every tree shape"
        contents="${contents/the main measures/every measure} [hdr/](hdr/) has the histograms of the default run, on the binary tree."
        cp "$run/results.csv" "$kept"
        mkdir "$kept/hdr"
        for file in "$run"/hdr/binary-*; do
            cp "$file" "$kept/hdr/${file##*/binary-}"
        done
        ;;
    field)
        title="Which algorithm wins where"
        contents="[Choosing an algorithm](../../docs/choosing.md) explains these tables, and [results.csv](results.csv) has every row."
        rm "$kept/report.html"
        scripts/map-field.py plans/field.toml "$kept/results.csv" | sed 's/^### /## /' >"$scratch/shown.md"
        ;;
    busy-processes)
        title="When messages take time: fixed against moving roots, and RA2's vectors"
        ;;
    *) title="This project's own algorithms: $part" ;;
esac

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
if [[ $part == field ]]; then
    scripts/map-field.py plans/field.toml results/field/results.csv --into docs/choosing.md
fi
echo "results/$part is new; results/ takes $bytes bytes"
