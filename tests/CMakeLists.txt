find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Gives each test of TARGET a process. Under a sanitizer that takes longer to start than most tests
# do to run, so NQUEENS_TEST_IN_SHARDS deals them to just so many.
function(nqueens_add_tests target shards)
  if(NOT NQUEENS_TEST_IN_SHARDS)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
    return()
  endif()
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    add_test(NAME ${target}.${shard} COMMAND ${target})
    set_tests_properties(${target}.${shard} PROPERTIES ENVIRONMENT
                         "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

add_executable(all_tests)
if(NQUEENS_BUILD_C)
  set(of_c c)
  target_link_libraries(all_tests PRIVATE nqueens::c)
endif()
nqueens_sources(all_tests nqueens/ledger nqueens/run nqueens/operations nqueens/formats
                nqueens/solutions nqueens/split nqueens/vector)
nqueens_sources(all_tests support harness api ${of_c} inarow/library inarow/program fuzz)
target_precompile_headers(all_tests PRIVATE <filesystem> <random> <thread> <fmt/format.h>
                          <gmock/gmock.h> <nlohmann/json.hpp>)
target_include_directories(all_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(all_tests PRIVATE PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# Test code needs no tuning, and builds twice as fast without it.
target_compile_options(all_tests PRIVATE -O0)
target_link_libraries(all_tests PRIVATE nqueens_app inarow nlohmann_json::nlohmann_json
                      GTest::gmock GTest::gtest_main)
nqueens_link_first(all_tests nqueens inarow nqueens_support)
add_dependencies(all_tests nqueens_program inarow_program)
nqueens_add_tests(all_tests 16)

# These go through hundreds of millions of cases, so they keep the optimiser.
add_executable(proofs)
nqueens_sources(proofs proofs)
target_link_libraries(proofs PRIVATE nqueens nqueens_support GTest::gtest_main)
nqueens_add_tests(proofs 1)

add_subdirectory(faults)
add_subdirectory(gpu)
if(NQUEENS_FUZZ)
  add_subdirectory(fuzz)
endif()

if(NQUEENS_BUILD_PYTHON)
  add_test(NAME Python.Pytest COMMAND ${Python_EXECUTABLE} -B -m pytest -q
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python.Pytest PROPERTIES COST 30 ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endif()

set(PAGE ${PROJECT_SOURCE_DIR}/README.md)
set(LANGUAGE cpp)
set(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/Example.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PAGE})
add_executable(readme_example ${OUTPUT})
nqueens_sources(readme_example)
target_link_libraries(readme_example PRIVATE nqueens::nqueens nqueens::inarow)
add_test(NAME Readme.ExampleRuns COMMAND readme_example)
set_tests_properties(Readme.ExampleRuns PROPERTIES PASS_REGULAR_EXPRESSION
                     "Q\\(12\\) = 14200\n0 4 7 5 2 6 1 3 \nfirst player wins [0-9]+ of 100000")
