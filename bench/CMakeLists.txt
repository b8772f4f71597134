kvsize_require(benchmark)

add_executable(benchmarks answers.cpp queries.cpp readers.cpp)
target_link_libraries(benchmarks PRIVATE kvsize::io kvsize_warnings benchmark::benchmark_main)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # A loop of a few instructions takes twice as long if it happens to straddle a cache line.
  set_source_files_properties(queries.cpp PROPERTIES COMPILE_OPTIONS "-falign-loops=64;-falign-jumps=64")
endif()
target_include_directories(benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_package(llama CONFIG QUIET)
if(llama_FOUND)
  target_compile_definitions(benchmarks PRIVATE WITH_GGML)
  target_link_libraries(benchmarks PRIVATE llama)
endif()
