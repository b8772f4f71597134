// What every engine's command is told besides its own settings: the model, the machine and the form of the reply.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/bindings.hpp"

namespace calculator {

struct Inputs {
    const Host* host = nullptr;            // for --gpu auto
    std::optional<std::string> model;      // where a flag names it; otherwise it is the positional argument
    std::optional<std::string> draft;      // a separate model that speculates for it
    std::optional<std::string> hub_model;  // llama.cpp's -hf, which comes before `model`
    std::optional<std::string> hub_file;
    std::optional<std::string> revision;
    std::optional<std::string> family;
    std::optional<std::string> weights;
    std::optional<std::string> gpu;
    std::optional<std::string> ram;
    std::optional<std::string> memory;  // the generic layout's alternative to `gpu`
    bool json = false;
    bool prefer_gguf = false;
    bool finds_projector = true;     // beside `hub_model`
    std::vector<std::string> notes;  // that the flags call for

    Flag weights_flag(std::string_view help = "size the weights in this format: bf16, fp8, awq, Q4_K_M...") {
        return {{"--weights"}, help, bind::text(weights, "FORMAT")};
    }
    Flag gpu_flag() {
        return Flag{{"--gpu"}, "the cards: 4090, 2xH100, 16GB, mac-64gb, a list, or auto", bind::text(gpu, "CARDS")}
            .first();
    }
    Flag ram_flag() { return {{"--ram"}, "the host's memory", bind::text(ram, "SIZE")}; }
    Flag memory_flag() {
        return {
            {"--memory"}, "usable memory of each device as it stands, in place of --gpu", bind::text(memory, "SIZE")};
    }
    Flag revision_flag() {
        return {{"--revision"}, "a branch, tag or commit on the hub", bind::text(revision, "NAME")};
    }
    Flag family_flag() { return {{"--as"}, "read config.json by this family's rules", bind::text(family, "FAMILY")}; }
    Flag json_flag() { return {{"--json"}, "print one JSON object", bind::sets(json)}; }
};

}  // namespace calculator
