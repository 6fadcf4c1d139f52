add_executable(inarow_benchmarks)
nqueens_sources(inarow_benchmarks .)
target_link_libraries(inarow_benchmarks PRIVATE inarow nqueens_support benchmark::benchmark)
