// A family as data: its mechanisms, and the names and defaults of its keys. docs/families.md says how to add one.
#pragma once

#include <cstdint>

#include "kvsize/io/config/mechanisms.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

constexpr Trait without(Trait set, Trait traits) { return Trait{value_of(set) & ~value_of(traits)}; }

struct Family {
    const char* name = "";  // the model_type, less any "_text"
    const char* other_name = "";
    void (*adapt)(Family&, ConfigValues&) = nullptr;  // where a config chooses between designs
    Trait traits = Trait::none;
    Switch switches[6] = {};
    Blocks blocks = Blocks::mixer_and_mlp;
    Mixer mixer = Mixer::heads;
    bool never_tied = false;

    Key vocab{"vocab_size"};
    Key hidden{"hidden_size"};
    Key depth{"num_hidden_layers"};
    Key context{"max_position_embeddings"};
    Key reach{"model_max_length"};
    Key tied{"tie_word_embeddings"};
    LayerKeys layers;
    WindowKeys window;
    HeadKeys heads;
    LatentKeys latent;
    LatentKeys latent_in_windows;  // where they have keys of their own
    IndexerKeys indexer;
    StateKeys state;
    MlpKeys mlp;
    ExpertKeys experts;
    ExtraKeys extras;
    SourceKeys source;

    // A count sets its key's default.
    constexpr void add(Vocab n) { vocab.fallback = field(n); }
    constexpr void add(Hidden n) { hidden.fallback = field(n); }
    constexpr void add(Width n) { mlp.width.fallback = field(n); }
    constexpr void add(Depth n) { depth.fallback = field(n); }
    constexpr void add(QueryHeads n) { heads.query.fallback = field(n); }
    constexpr void add(KvHeads n) { heads.kv.fallback = field(n); }
    constexpr void add(HeadDim n) { heads.dim.fallback = field(n); }
    constexpr void add(Tokens n) { context.fallback = field(n); }
    constexpr void add(Dense::Kind kind) { mlp.kind = kind; }
    constexpr void add(Trait more) { traits = traits | more; }
    constexpr void add(const Switch& option) {
        std::uint32_t free = 0;
        while (switches[free].key != nullptr) ++free;
        switches[free] = option;
    }
};

// Another family's keys and mechanisms under a new name. `parts` are defaults, traits and switches.
template <class... Parts>
constexpr Family like(Family family, const char* name, const Parts&... parts) {
    family.name = name;
    family.other_name = "";
    (family.add(parts), ...);
    return family;
}

// A class's default sizes say nothing of a model that is only built like it.
constexpr Family without_default_sizes(const Family& family) {
    return like(family, family.name, Vocab{}, Hidden{}, Width{}, Depth{}, QueryHeads{}, Tokens{});
}

// A family that is built as Llama is, and has Llama's key names.
template <class... Parts>
constexpr Family decoder(const char* name, const Parts&... parts) {
    return like(Family{}, name, parts...);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
