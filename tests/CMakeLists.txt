find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(test_harness STATIC)
nqueens_sources(test_harness harness)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_harness PRIVATE
                           PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_harness PUBLIC GTest::gmock GTest::gtest_main nqueens_support)

# Makes the test program NAME from the folders that follow.
function(nqueens_tests name)
  add_executable(${name})
  nqueens_sources(${name} ${ARGN})
  # Test code needs no tuning, and builds twice as fast without it.
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE test_harness)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

nqueens_tests(support_tests support)

# One program per folder of nqueens/.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/nqueens nqueens/*)
foreach(area IN LISTS areas)
  nqueens_tests(${area}_tests nqueens/${area})
  target_link_libraries(${area}_tests PRIVATE nqueens)
  add_dependencies(${area}_tests nqueens_program)
endforeach()

add_subdirectory(inarow)
add_subdirectory(fuzz)

set(README ${PROJECT_SOURCE_DIR}/README.md)
set(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/ReadmeExample.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${README})
add_executable(readme_example ${OUTPUT})
nqueens_sources(readme_example)
target_link_libraries(readme_example PRIVATE nqueens::nqueens nqueens::inarow)
add_test(NAME Readme.ExampleRuns COMMAND readme_example)
set_tests_properties(Readme.ExampleRuns PROPERTIES PASS_REGULAR_EXPRESSION
                     "Q\\(12\\) = 14200\n0 4 7 5 2 6 1 3 \nfirst player wins [0-9]+ of 100000")
