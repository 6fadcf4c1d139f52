add_executable(ledger_benchmarks)
nqueens_sources(ledger_benchmarks .)
target_link_libraries(ledger_benchmarks PRIVATE nqueens nqueens_support benchmark::benchmark)
