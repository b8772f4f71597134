# Each example is run as a test. The expected figures are worked out in the comments.
function(add_example name expected)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE kvsize::io kvsize_warnings)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

# 416 MiB less 391,859,712 bytes of weights, at 24 x 2 x 136 bytes a token, is 6,793 tokens.
add_example(static_arena "^6144 tokens in an arena of 38.25 MiB")

# 64 KiB a token; 49,150 tokens round up to 3 GiB.
add_example(admission "1 runs. 1.00 GiB is free.request 2 waits.request 3 can never fit.request 2 runs. 2.00 GiB")

# 13 layers keep 1,024 tokens and 13 keep 512, at 4 KiB a token.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/config.json [[{"model_type": "gemma2", "sliding_window": 512}]])
add_example(allocate_layers "^52 buffers, 78.00 MiB" config.json)

find_package(llama CONFIG QUIET)
if(llama_FOUND)
  # 2 layers at 512 bytes a token.
  add_example(llama_context "3072 tokens take 3.00 MiB.*KV buffer size = +3.00 MiB" tiny.gguf 3)
  target_link_libraries(llama_context PRIVATE llama)
  add_executable(write_tiny_llama ${PROJECT_SOURCE_DIR}/tests/support/write_tiny_llama.cpp)
  add_custom_command(TARGET write_tiny_llama POST_BUILD COMMAND write_tiny_llama tiny.gguf)
endif()
