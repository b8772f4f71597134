/* What a C engine asks of kvsize. cache_size.cpp answers, and needs no C++ runtime library. */
#pragma once

#include <stddef.h> /* NOLINT(modernize-deprecated-headers): C includes this file too */

#ifdef __cplusplus
extern "C" {
#endif

struct Config {
    int dim, hidden_dim, n_layers, n_heads, n_kv_heads, vocab_size, seq_len;
};

/* Gives the size of a float32 cache, and the offsets of each layer's keys and values. Returns null, or an error. */
const char* lay_out_cache(const struct Config* config, size_t* size, size_t* keys, size_t* values);

#ifdef __cplusplus
}
#endif
