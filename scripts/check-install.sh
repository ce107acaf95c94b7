#!/usr/bin/env bash
# Installs the committed code as a stranger would, from the package and from git, and uses each
# copy from an empty folder. Then follows docs/adding-an-algorithm.md in a crate of its own.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Shared with the checkout, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}

use() {
    local program=$scratch/$1/bin/gme-bench
    mkdir "$scratch/$1/empty"
    cd "$scratch/$1/empty"
    "$program" --topology binary --n 25 | tee table.txt
    grep -q '^optimal ' table.txt
    "$program" check | tail -n 1
    "$program" new mine.py
    "$program" check --external 'python3 mine.py' | tail -n 1
    "$program" reproduce --out papers | tail -n 3
    test -s papers/report.html
}

cargo package --locked --no-verify --target-dir "$scratch/packaged"
tar -xzf "$scratch"/packaged/package/gme-bench-*.crate -C "$scratch"
mv "$scratch"/gme-bench-* "$scratch/gme-bench"
cargo install --locked --path "$scratch/gme-bench" --root "$scratch/from-package"
use from-package

cargo install --locked --git "file://$repository" --root "$scratch/from-git" gme-bench
use from-git

cd "$scratch"
cargo new my-gme
cd my-gme
cargo add gme-bench --path ../gme-bench
cp ../gme-bench/Cargo.lock .
cp ../gme-bench/examples/own_algorithm.rs src/main.rs
cargo run --release -- list | grep '^lamport '
cargo run --release -- check --algorithm lamport | tail -n 1
cargo run --release -- --algorithm lamport,ra1,ra2 --topology complete --baseline ra1 --engine sim
sed -n '/^fn it_enters_after/,/^}/p' ../gme-bench/docs/adding-an-algorithm.md | sed '1i #[test]' >>src/main.rs
cargo test --release | grep ' 1 passed'
sed -i '/self.clock = self.clock.max(stamp);/d' src/main.rs
status=0
cargo run --release -- check --algorithm lamport >planted.txt || status=$?
test "$status" -eq 1
grep "FAULT: lamport violates 'safety'" planted.txt
