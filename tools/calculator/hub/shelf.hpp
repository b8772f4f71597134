// A repository's files, here or on the network, and the choice of one model among them.
#pragma once

#include <functional>
#include <kvsize/io/gguf/choice.hpp>
#include <memory>
#include <string>
#include <vector>

#include "hub/remote.hpp"
#include "source.hpp"

namespace calculator {

struct Shelf {
    std::string name;  // of the repository, as a MODEL argument
    std::shared_ptr<Files> files;
    LoadOptions options;
    std::function<void()> keep = [] {};

    // The model of one file or, with no name, of them all.
    ModelFile load(const std::string& file) const;
};

// A repository of several GGUF models, of which none was named. An engine's command lists them, and to any other
// command this is an error.
class SeveralModels : public InputError {
public:
    struct Details {
        Shelf shelf;
        std::vector<GgufModel> models;
        std::string argument;  // as it was typed
        Inputs inputs;
    };

    explicit SeveralModels(Details details);

    const Details& details() const { return *details_; }

private:
    std::shared_ptr<const Details> details_;  // an exception must be copied without throwing
};

// Their tags, in order of size.
std::string tag_list(const std::vector<GgufModel>& models);
std::vector<GgufModel> by_size(std::vector<GgufModel> models);

// Each model's tag and size and, where the command names a machine, what `run` says of it with that model.
Reply list_quantizations(const SeveralModels& several, const Host& host, const std::function<Reply(const Host&)>& run);

}  // namespace calculator
