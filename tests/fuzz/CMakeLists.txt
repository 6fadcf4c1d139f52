# A program of libFuzzer for each folder of seeds.
file(GLOB folders CONFIGURE_DEPENDS seeds/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  nqueens_sources(${name}_fuzz)
  target_include_directories(${name}_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_fuzz PRIVATE NQUEENS_FUZZ)
  target_link_libraries(${name}_fuzz PRIVATE nqueens_app inarow nlohmann_json::nlohmann_json
                        -fsanitize=fuzzer)
endforeach()
