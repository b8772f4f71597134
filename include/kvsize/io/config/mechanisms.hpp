// What a family can be made of, and the keys that each part reads. A part that a family lacks has no keys.
#pragma once

#include <cstdint>

#include "kvsize/io/config/task.hpp"
#include "kvsize/model/feed_forward.hpp"
#include "kvsize/model/recurrent.hpp"
#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What a layer is made of.
enum class Blocks : std::uint8_t {
    mixer_and_mlp,
    mixer_only,
    one_each,  // a mixer, an MLP or experts (Nemotron-H)
    shared,    // recurrent state, and in hybrid layers a turn of a few shared attention blocks (Zamba2)
    searched,  // whatever block_configs keeps (Nemotron-NAS)
};

// The kind of attention.
enum class Mixer : std::uint8_t {
    heads,
    latent,
    tied_kv,  // with a window, and pooled entries
};

// What each layer is, where the file has no layer_types. Layers count from 0.
enum class Pattern : std::uint8_t {
    uniform,  // all slide if there is a window
    all_full,
    all_recurrent,
    all_hybrid,
    periodic_window,             // all slide but every `period`-th
    first_and_periodic,          // nor does the first
    periodic_and_last,           // nor does the last
    first_of_period,             // all slide but the first of each `period`
    from_the_end,                // the same, counting back from the last
    after_a_prefix,              // the first `threshold` have a period of their own, `offset`
    first_and_second_of_period,  // all slide but the first, and the second of each `period`
    listed_windows,              // the `listed` slide
    flagged_windows,             // `listed` has a flag for each layer
    stated,                      // the file must have layer_types
    late_windows,                // those from `threshold` on slide
    early_windows,               // the even ones before `threshold` slide
    chunks_with_rope,            // those that use RoPE attend in chunks
    windows_without_rope,        // those that do not use RoPE slide
    periodic_attention,          // all are recurrent but every `period`-th
    offset_attention,            // all are recurrent but those at `offset` in each `period`
    listed_attention,            // all are recurrent but the `listed`
    listed_or_all,               // the same, but with no list all have attention
    listed_from_one,             // Kimi's two lists, which count from 1
    listed_hybrids,              // all are recurrent, and the `listed` have attention too
    listed_cross,                // the `listed` attend to an image
    flagged_indexers,            // `listed` has a flag for each layer
    lettered,                    // Nemotron-H's hybrid_override_pattern
    by_compression,              // DeepSeek V4's compress_ratios
    listed_compression,  // all slide, and the `listed` also pool by compress_ratios for later ones to read (V4.1)
};

// Layers that run more than once. Each further pass has a cache of its own.
struct Loop {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint64_t further_passes = 0;
    std::uint32_t window = 0;  // of those passes, if they have one of their own
};

struct LayerKeys {
    Pattern pattern = Pattern::uniform;
    std::uint32_t per_block = 1;  // where the depth counts blocks of several layers
    LayerPart extras = nullptr;
    Loop (*loop)(ConfigValues&, std::uint32_t depth) = nullptr;
    Key types{"layer_types"};
    const char* full_type = "full_attention";  // as `types` names these two
    const char* sliding_type = "sliding_attention";
    Key period;
    Key offset;
    Key threshold;
    Key listed;
    Rows<std::uint32_t> usually_listed;
    Trait traits = Trait::none;        // of every layer
    Trait first_traits = Trait::none;  // of the first besides
    bool all_share = false;            // every layer reads another model's cache
    bool last_is_full = false;         // whatever the file says
    Key sharing;                       // how many of the last layers read an earlier one's cache
    Key sources;                       // for each layer, the one whose cache it reads
    Key drafts;                        // multi-token-prediction layers
};

struct WindowKeys {
    Key size{"sliding_window"};
    Key earlier_tokens;  // in place of `size`, not counting the token itself
    Key enabled = fixed(1);
    Key both_ways;  // the size then spans both sides of a token
    Key chunk{"attention_chunk_size"};
};

struct HeadKeys {
    enum class Kv : std::uint8_t {
        counted,           // by `kv`
        multi_query,       // one if `grouped`, or else one for each query head
        counted_if,        // by `kv` if `grouped`, or else one for each query head
        twice_in_windows,  // sliding layers have twice `kv` (MiMo)
        wide_in_full,      // full layers have heads of their own size and number (Gemma 4)
    };

    Kv rule = Kv::counted;
    Key query{"num_attention_heads"};
    Key kv{"num_key_value_heads"};  // none: as many as query heads
    Key dim{"head_dim"};            // none: the hidden size over the query heads
    Key value_dim;                  // none: `dim`
    Key grouped;
    Key query_in_windows;  // none, here and in the next three: as in full layers
    Key kv_in_windows;
    Key dim_in_windows;
    Key value_dim_in_windows;
    Key sinks_in_windows;
    Key query_by_layer;
    Key gating;  // true or "per-head" for a gate on each head, or else one on each element
};

struct LatentKeys {
    Key enabled = fixed(1);  // otherwise attention has plain heads
    Key rank;
    Key query_rank;
    Key rope_dim;
    Key plain_dim;
    Key value_dim;
    bool some_without_rope = false;  // no_rope_layers says which; their keys have no rotary part
};

struct IndexerKeys {
    enum class In : std::uint8_t {
        no_layer,
        marked_layers,  // by their type
        every_layer,    // that has attention
        some_layers,    // and the others reuse an earlier choice (GLM-5)
    };

    In in = In::no_layer;
    Key heads;
    Key dim;
    Key kv_heads;
    Key pool;
    Key types;  // in some layers: which own one; or else the first `offset`, and then every `period`-th
    Key offset;
    Key period;
};

struct StateKeys {
    Recurrent::Kind kind = Recurrent::Kind::none;
    Key width;  // none: `expand` times the hidden size
    Key expand;
    Key heads;
    Key head_dim;
    Key dim;
    Key groups;
    Key kernel;
    Key step_rank;
    Key scan_chunk;
    Key dtype;  // a fallback of true is float32
};

struct MlpKeys {
    enum class Sized : std::uint8_t {
        as_given,
        two_thirds,   // and then scaled and rounded (LFM2)
        both_halves,  // the width counts the gate too (the first Qwen)
    };

    Dense::Kind kind = Dense::Kind::gated;
    Sized sized = Sized::as_given;
    Key width{"intermediate_size"};  // none: four times the hidden size
    Key doubled_when_sharing;
    Key activation;  // one that begins with "gated-" gives the MLP a gate (T5)
};

struct ExpertKeys {
    enum class In : std::uint8_t {
        no_layer,
        later_layers,    // after `dense_layers`, every `period`-th, unless `types`, `flags` or a list says otherwise
        offset_layers,   // at `offset` in each `period`
        first_of_block,  // beside its MLP
        beside_mlp,      // in every layer, if `enabled`
    };

    In in = In::no_layer;
    Key count;
    Key active;
    Key width;  // none: the MLP's
    Key shared_count;
    Key shared_width;
    Key latent_width;
    Key enabled;
    Key dense_layers;
    Key last_layer;  // that has experts; -1 is the model's last
    Key period;
    Key offset;
    Key stride;  // only every so many from the first; or a flag for each layer
    Key types;
    Key flags;
    Key listed;
    Key listed_dense;
};

// What lies outside the layers, or runs beside all of them. model_info.hpp says what each is.
struct ExtraKeys {
    bool learned_positions = false;
    std::uint32_t unused_positions = 0;
    EndPart ends = nullptr;
    bool biased_scores = false;  // in a classifier of sequences
    bool biased_rewards = false;
    std::uint32_t usual_labels = 2;
    Key input_only_tokens;
    Key output_vocab;
    Key embedding_width;
    Key layer_input_width;
    Key layer_input_vocab;
    Key altup_streams;
    Key laurel_rank;
    Key hyper_streams;
    Key hyper_rank;
    Key ngram_layers;
    Key parallel_norms;  // 2 gives a parallel block a norm for each half (Falcon)
    Key unsupported;     // a config that sets it is refused
};

// The encoder of an encoder-decoder.
struct SourceKeys {
    EndPart encoder = nullptr;
    Key depth;
    Key heads;
    Key mlp_width;
    Key tokens;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
