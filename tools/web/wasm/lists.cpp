#include <kvsize/names.hpp>

#include "parts.hpp"

namespace calculator::web {
namespace {

Json choice_of(std::string_view value, const std::string& remark) { return {{"value", value}, {"remark", remark}}; }

// Those names that the flag takes, without other spellings of them and without its default.
Words cache_types(const Binding& binding) {
    std::vector<std::string_view> names = binding.choices;
    if (names.empty()) {
        for (const Named<Precision>& entry : precision_names) names.emplace_back(entry.name);
    }
    const bind::Shown usual = binding.show();
    Words taken;
    for (const std::string_view name : names) {
        try {
            binding.set({"", std::string(name)});
        } catch (const InputError&) {
            continue;
        }
        if (binding.show() == name && usual != name) taken.emplace_back(name);
    }
    return taken;
}

Words weight_formats(const KnownEngine& engine) {
    const auto foreign = engine.loads_gguf ? WeightFormat::Kind::packed : WeightFormat::Kind::mix;
    Words names;
    for (const Named<WeightFormat>& entry : format_names) {
        if (engine.command.empty() || entry.value.kind != foreign) names.emplace_back(entry.name);
    }
    return names;
}

Json describe_engine(const KnownEngine& engine) {
    Json json = {{"command", engine.command}, {"title", engine.title}, {"weights", weight_formats(engine)}};
    Host host;
    host.inspect = [&](std::string_view /*command*/, const Syntax& syntax, const Parsed& /*parsed*/) {
        const auto hint = [&](const std::string& name) {
            return fmt::format("{}: {}", name, find_flag(syntax, name)->help);
        };
        const Binding& cache = find_flag(syntax, engine.cache_flags.front())->binding;
        json["contextHint"] = hint(engine.context_flag);
        json["usersHint"] = hint(engine.users_flag);
        json["usualCache"] = cache.show().value_or("auto");
        json["caches"] = cache_types(cache);
        json["help"] = help(syntax);
        return false;
    };
    run(engine.command.empty() ? Words{"--json"} : Words{engine.command}, host);
    return json;
}

}  // namespace

Json lists() {
    Json json;
    for (const CatalogEntry& entry : catalog) json["models"].push_back(choice_of(entry.name, entry.also));
    for (const Named<Gpu>& entry : gpu_names) {
        json["gpus"].push_back(choice_of(entry.name, fmt::to_string(entry.value.memory)));
    }
    for (const unsigned gigabytes : {16U, 24U, 32U, 48U, 64U, 96U, 128U, 256U, 512U}) {
        const Bytes for_gpu = mac(1_GiB * gigabytes).memory;
        json["gpus"].push_back(choice_of(fmt::format("mac-{}gb", gigabytes), fmt::format("{} for the GPU", for_gpu)));
    }
    for (const KnownEngine& engine : known_engines()) json["engines"].push_back(describe_engine(engine));
    return json;
}

}  // namespace calculator::web
