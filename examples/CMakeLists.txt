enable_language(C)

add_library(compiled_readers OBJECT readers.cpp)
target_link_libraries(compiled_readers PRIVATE kvsize::io kvsize_warnings)

# Each example is run as a test. The expected figures are worked out in the comments.
function(add_example name expected)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE kvsize::io kvsize_warnings)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

# 416 MiB less 391,859,712 bytes of weights, at 24 x 2 x 136 bytes a token, is 6,793 tokens. Layer 7 follows 14
# buffers.
add_example(static_arena "^6144 tokens in an arena of 38.25 MiB. layer 7's keys are at 11698176")

# A token takes 32 KiB and a state slot 49.125 MiB, so 3 GiB are two slots and 5,947 pages of 512 KiB. 49,150 tokens
# take 3,072 pages, and 100 tokens 7.
add_example(admission "1 runs. 1.45 GiB is free.request 2 runs. 1.40 GiB is free.request 3 waits.request 4 can never fit.request 3 runs. 2.90 GiB")

# Two sequences of 2 x 20 and 2 x 300 tokens, whose keys and values take 64 bytes each.
add_example(tiny_decoder "^300 steps in an arena of 163840 bytes: the same output")
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
check_cxx_source_compiles("int main() {}" KVSIZE_HAS_ADDRESS_SANITIZER)
unset(CMAKE_REQUIRED_FLAGS)
if(KVSIZE_HAS_ADDRESS_SANITIZER)
  target_compile_options(tiny_decoder PRIVATE -fsanitize=address)
  target_link_options(tiny_decoder PRIVATE -fsanitize=address)
endif()

# 12 buffers of 256 x 288 floats.
add_executable(from_c from_c/main.c from_c/cache_size.cpp)
target_link_libraries(from_c PRIVATE kvsize::kvsize kvsize_warnings)
if(NOT MSVC AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  set_source_files_properties(from_c/cache_size.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-rtti")
  set_target_properties(from_c PROPERTIES LINKER_LANGUAGE C)
endif()
add_test(NAME example.from_c COMMAND from_c)
set_tests_properties(example.from_c PROPERTIES PASS_REGULAR_EXPRESSION "^3538944 bytes. layer 1 has keys at 589824 and values at 884736")

# 13 layers keep 1,024 tokens and 13 keep 512, at 4 KiB a token.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/config.json [[{"model_type": "gemma2", "sliding_window": 512}]])
add_example(allocate_layers "^52 buffers, 78.00 MiB" config.json)
target_link_libraries(allocate_layers PRIVATE compiled_readers)

find_package(llama CONFIG QUIET)
if(llama_FOUND)
  # 2 layers at 512 bytes a token.
  add_example(llama_context "3072 tokens take 3.00 MiB.*KV buffer size = +3.00 MiB" tiny.gguf 3)
  target_link_libraries(llama_context PRIVATE llama)
  add_executable(write_tiny_llama ${PROJECT_SOURCE_DIR}/tests/support/write_tiny_llama.cpp)
  add_custom_command(TARGET write_tiny_llama POST_BUILD COMMAND write_tiny_llama tiny.gguf)
endif()
