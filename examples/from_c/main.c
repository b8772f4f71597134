/* An engine in C, with one file of C++ beside it. */
#include <stdio.h>

#include "cache_size.h"

enum { depth = 6 };

int main(void) {
    const struct Config config = {.dim = 288,
                                  .hidden_dim = 768,
                                  .n_layers = depth,
                                  .n_heads = 6,
                                  .n_kv_heads = 6,
                                  .vocab_size = 32000,
                                  .seq_len = 256};
    size_t size = 0;
    size_t keys[depth];
    size_t values[depth];
    const char* error = lay_out_cache(&config, &size, keys, values);
    if (error != NULL) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    printf("%zu bytes; layer 1 has keys at %zu and values at %zu\n", size, keys[1], values[1]);
    return 0;
}
