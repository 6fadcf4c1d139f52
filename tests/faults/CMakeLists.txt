# The real solver, but that its walker calls the kernels of planted_faults_test.cpp. With a walker of
# its own, the program never takes the library's.
add_library(faulty_walker OBJECT ${PROJECT_SOURCE_DIR}/src/nqueens/solvers/split/counting/walker.cpp)
nqueens_sources(faulty_walker)
target_compile_definitions(faulty_walker PRIVATE fill_lines=faulty_fill_lines
                           weighted_dot=faulty_weighted_dot)
target_link_libraries(faulty_walker PUBLIC nqueens nqueens_support)

add_executable(planted_faults)
nqueens_sources(planted_faults .)
target_link_libraries(planted_faults PRIVATE faulty_walker GTest::gtest_main)
nqueens_add_tests(planted_faults 1)
