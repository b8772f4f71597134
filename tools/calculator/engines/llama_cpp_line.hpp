// What a llama-server command line says. Most flags set a setting at once; the rest wait for the model or the cards.
#pragma once

#include <kvsize/engines/llama_cpp/engine.hpp>
#include <optional>
#include <string>
#include <vector>

#include "inputs.hpp"

namespace calculator {

struct LlamaLine {
    // One of -ot, --cpu-moe, --n-cpu-moe and --n-cpu-ffn. The first that matches a tensor decides.
    struct Move {
        enum class Kind : std::uint8_t { pattern, experts, feed_forward };

        Kind kind = Kind::pattern;
        std::uint32_t layers = 0;
        Value pattern = {};  // REGEX=DEVICE
    };

    // What is said of one model's place, in names that mean something only beside the cards.
    struct Place {
        std::optional<Value> devices;
        std::vector<Move> moves;
    };

    // The longest draft of each n-gram method.
    struct Ngrams {
        Tokens simple{48};
        Tokens map_k{48};
        Tokens map_k4v{48};
        Tokens mod{64};
    };

    llama_cpp::Engine::Settings settings;
    Inputs inputs;

    std::optional<Sequences> slots;
    bool unified = false;
    Tokens slot_limit{};
    bool on_one_gpu = false;
    std::uint32_t main_gpu = 0;
    std::optional<Value> visible_gpus;
    std::optional<Value> margins;
    Place place;
    Place draft_place;
    std::optional<std::string> draft;
    std::vector<Value> speculation_types;
    Tokens draft_tokens{3};
    Ngrams ngrams;
    std::optional<std::string> projector;
    std::optional<Value> projector_device;
    std::uint32_t most_image_tokens = 0;
    Words adapters;
    Tokens trained_context{};  // from --override-kv

    // One of --spec-type's, with the length that the other flags give it.
    Speculation speculation_named(const Value& type) const;

    // Bound to this object.
    Syntax syntax();
};

}  // namespace calculator
