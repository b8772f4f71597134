// The listing of a GGUF repository.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "hub/shelf.hpp"
#include "text.hpp"

namespace calculator {
namespace {

enum class Fit : std::uint8_t { no, partly, yes };  // partly: with some of it in the host's memory

// Every header is megabytes long, nearly all of it the same vocabulary. So one header, with its tensors scaled to
// another file's size, stands in for that file wherever the verdict is the same with this much more and this much less.
constexpr double margin = 0.1;

ModelFile scaled(ModelFile file, double factor) {
    Weights& weights = file.weights.emplace();
    for (Tensor& tensor : file.gguf_tensors) {
        tensor.stored = tensor.stored * factor;
        weights.add(file.model, tensor, tensor.stored);
    }
    file.stored = weights.stored();
    return file;
}

// The file's name without its quantization, which is its last word. A repository can hold several different models.
std::string model_part(const std::string& name) {
    std::string stem = lower_case(name.substr(name.rfind('/') + 1));
    const std::size_t shards = stem.rfind("-of-");
    stem.resize(std::min(stem.size(), shards != std::string::npos ? stem.rfind('-', shards - 1) : stem.rfind('.')));
    stem.resize(std::min(stem.size(), stem.find_last_of("-.")));
    return ends_with(stem, "-ud") ? stem.substr(0, stem.size() - 3) : stem;
}

class Judge {
public:
    Judge(const SeveralModels::Details& details, Host host, const std::function<Reply(const Host&)>& run)
        : details_(details),
          host_(std::move(host)),
          run_(run),
          sample_(by_size(details.models)[details.models.size() / 2]),
          sample_file_(details.shelf.load(sample_.name)) {}

    Fit fit_of(const GgufModel& model) {
        if (model.name == sample_.name) return ask(sample_file_);
        if (sample_file_.weights && model_part(model.name) == model_part(sample_.name)) {
            const double ratio =
                static_cast<double>(value_of(model.size)) / static_cast<double>(value_of(sample_.size));
            const Fit larger = ask(scaled(sample_file_, ratio * (1 + margin)));
            if (larger == ask(scaled(sample_file_, ratio * (1 - margin)))) return larger;
        }
        return ask(details_.shelf.load(model.name));
    }

private:
    Fit ask(const ModelFile& file) {
        host_.stand_in = [&](const std::string& argument) { return argument == details_.argument ? &file : nullptr; };
        const Reply reply = run_(host_);
        return reply.status != Status::answered ? Fit::no : reply.spills ? Fit::partly : Fit::yes;
    }

    const SeveralModels::Details& details_;
    Host host_;
    const std::function<Reply(const Host&)>& run_;
    GgufModel sample_;
    ModelFile sample_file_;
};

}  // namespace

std::vector<GgufModel> by_size(std::vector<GgufModel> models) {
    std::stable_sort(models.begin(), models.end(),
                     [](const GgufModel& a, const GgufModel& b) { return a.size < b.size; });
    return models;
}

std::string tag_list(const std::vector<GgufModel>& models) {
    constexpr std::size_t most_shown = 40;
    Words tags;
    for (const GgufModel& model : by_size(models)) {
        if (tags.size() <= most_shown) tags.push_back(tags.size() < most_shown ? tag_of(model, models) : "...");
    }
    return fmt::to_string(fmt::join(tags, ", "));
}

SeveralModels::SeveralModels(Details details)
    : InputError("{0} has several GGUF models; name one as {0}:TAG, with a tag of {1}", details.shelf.name,
                 tag_list(details.models)),
      details_(std::make_shared<const Details>(std::move(details))) {}

Reply list_quantizations(const SeveralModels& several, const Host& host, const std::function<Reply(const Host&)>& run) {
    constexpr std::size_t most_listed = 200;
    const SeveralModels::Details& details = several.details();
    if (details.models.size() > most_listed) throw InputError("{}", several.what());
    std::optional<Judge> judge;
    if (details.inputs.gpu || details.inputs.memory) judge.emplace(details, host, run);

    std::vector<Words> rows{{"Tag", "Size"}};
    if (judge) rows[0].emplace_back("Fits");
    nlohmann::ordered_json listed = nlohmann::ordered_json::array();
    bool any_fits = false;
    for (const GgufModel& model : by_size(details.models)) {
        const std::string tag = safe_text(tag_of(model, details.models));
        rows.push_back({tag, fmt::to_string(model.size)});
        listed.push_back({{"tag", tag},
                          {"file", safe_text(model.name)},
                          {"bytes", value_of(model.size)},
                          {"fits", nullptr},
                          {"needs_host", nullptr}});
        if (!judge) continue;
        const Fit fit = judge->fit_of(model);
        any_fits = any_fits || fit != Fit::no;
        rows.back().emplace_back(fit == Fit::yes ? "yes" : fit == Fit::no ? "no" : "with RAM");
        listed.back()["fits"] = fit != Fit::no;
        listed.back()["needs_host"] = fit == Fit::partly;
    }
    const Status status = judge && !any_fits ? Status::does_not_fit : Status::answered;
    const std::string name = safe_text(details.shelf.name);
    if (details.inputs.json) {
        return {status, nlohmann::ordered_json{{"repository", name}, {"quantizations", listed}}.dump(2) + "\n"};
    }
    return {status,
            fmt::format("{}\n{}\n{}", wrapped(fmt::format("{} has {} quantizations.", name, details.models.size())),
                        table(rows),
                        wrapped(fmt::format("{}:TAG gives the whole answer for one of them{}.", name,
                                            judge ? ", and its longest context" : ", and --gpu says which fit")))};
}

}  // namespace calculator
