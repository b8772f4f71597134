#include "cache_size.h"

#include <kvsize/core.hpp>

const char* lay_out_cache(const Config* config, size_t* size, size_t* keys, size_t* values) {
    kvsize::DecoderShape shape;
    shape.hidden = config->dim;
    shape.mlp_width = config->hidden_dim;
    shape.depth = config->n_layers;
    shape.query_heads = config->n_heads;
    shape.kv_heads = config->n_kv_heads;
    shape.vocab = config->vocab_size;
    shape.context = config->seq_len;
    const auto model = kvsize::to_model(shape);
    if (!model) return model.error().message;

    const auto arena = kvsize::cache_arena(*model, kvsize::f32, model->context);
    if (!arena) return arena.error().message;
    *size = arena->size();
    for (std::uint32_t layer = 0; layer < arena->depth(); ++layer) {
        keys[layer] = arena->keys(layer).offset;
        values[layer] = arena->values(layer).offset;
    }
    return nullptr;
}
