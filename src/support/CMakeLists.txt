nqueens_library(nqueens_support . simd)

# Every build asks git again, since a ledger names the commit that wrote it.
set(commit_header ${CMAKE_CURRENT_BINARY_DIR}/generated/commit.h)
set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_header}
                 -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)
execute_process(COMMAND ${write_commit})
add_custom_target(nqueens_commit COMMAND ${write_commit} BYPRODUCTS ${commit_header} VERBATIM)
add_dependencies(nqueens_support nqueens_commit)
target_include_directories(nqueens_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
string(REPLACE GNU gcc compiler ${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION})
string(TOLOWER ${compiler} compiler)
target_compile_definitions(nqueens_support PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}"
                           NQUEENS_COMPILER="${compiler}")
target_link_libraries(nqueens_support PUBLIC TBB::tbb hwy::hwy fmt::fmt Threads::Threads
                      PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(NQUEENS_BUILD_PROGRAMS)
  add_library(nqueens_support_cli STATIC)
  nqueens_sources(nqueens_support_cli cli OPTIMISE -O0)
  target_link_libraries(nqueens_support_cli PUBLIC nqueens_support
                        PRIVATE CLI11::CLI11)
endif()
