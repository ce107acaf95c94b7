#!/usr/bin/env bash
# Shows that HdrHistogram's own Java reader finds our counts and percentiles in our .hlog files.
# Needs Java and Debian's libhdrhistogram-java, or HDRHISTOGRAM_JAR. Usage: check-hdr-with-java.sh GME_BENCH
set -euo pipefail
program=${1:?give the path of the gme-bench binary}
jar=${HDRHISTOGRAM_JAR:-/usr/share/java/hdrhistogram.jar}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$program" --algorithm ra1,optimal --requests 60 --trials 3 --out "$scratch/out" >/dev/null

# A percentile table's rows, as value in milliseconds, level and count.
rows() { awk -v unit="$2" '$1 ~ /^[0-9]/ { printf "%.6f %s %s\n", $1 / unit, $2, $3 }' "$1"; }

for row in 0 1; do
  algorithm=$(jq -r ".results[$row].algorithm" "$scratch/out/results.json")
  for measure in wait sync-delay; do
    ours=$scratch/out/hdr/binary-$algorithm-$measure
    java -Duser.language=en -cp "$jar" org.HdrHistogram.HistogramLogProcessor \
      -i "$ours.hlog" -o "$scratch/java" -outputValueUnitRatio 1
    count=$(jq ".results[$row].${measure/-/_}_ns.count" "$scratch/out/results.json")
    found=$(rows "$scratch/java.hgrm" 1000000 | awk 'END { print $3 }')
    if [[ $count -eq 0 || $found != "$count" ]]; then
      echo "$algorithm $measure: Java counts $found samples, results.json $count" >&2
      exit 1
    fi
    diff <(rows "$scratch/java.hgrm" 1000000) <(rows "$ours.hgrm" 1)
    echo "$algorithm $measure: Java agrees on $count samples and $(rows "$ours.hgrm" 1 | wc -l) percentiles"
  done
done
