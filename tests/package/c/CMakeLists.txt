# A user's project in C, on a machine without the development packages.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C)

set(CMAKE_DISABLE_FIND_PACKAGE_TBB ON)
find_package(nqueens 1.1 REQUIRED COMPONENTS c)
add_executable(example example.c)
target_link_libraries(example PRIVATE nqueens::c)
