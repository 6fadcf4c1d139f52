add_executable(split_benchmarks)
nqueens_sources(split_benchmarks .)
target_link_libraries(split_benchmarks PRIVATE nqueens nqueens_support benchmark::benchmark)
