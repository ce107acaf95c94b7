fn main() -> std::process::ExitCode {
    gme_bench::main(gme_bench::Catalog::built_in())
}
