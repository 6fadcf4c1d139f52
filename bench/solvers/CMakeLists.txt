add_executable(solver_benchmarks)
nqueens_sources(solver_benchmarks .)
target_link_libraries(solver_benchmarks PRIVATE nqueens nqueens_support benchmark::benchmark)
