// vLLM's flags that take a JSON object, whole or one key at a time.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "engines/vllm.hpp"

namespace calculator {
namespace {

using Json = nlohmann::json;
using Settings = vllm::Engine::Settings;

// A flag's object, or one within it. Keys that nothing asks for have no bearing on memory.
class Object {
public:
    Object(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

    // As if the key were a flag of its own. A list counts by its last item.
    void read(const char* key, const std::function<void(const Value&)>& set) const {
        const auto found = json_.find(key);
        if (found == json_.end() || found->is_null()) return;
        const Json& item = found->is_array() && !found->empty() ? found->back() : *found;
        const std::string flag = fmt::format("{}.{}", path_, key);
        if (item.is_structured()) throw InputError("{} takes a number or a word", flag);
        set({flag, item.is_string() ? item.get<std::string>() : item.dump()});
    }
    void read(const char* key, const Binding& binding) const { read(key, binding.set); }

    // Unless they have a value that turns them off.
    void refuse(std::initializer_list<const char*> keys) const {
        for (const char* key : keys) {
            const Json value = json_.value(key, Json());
            if (value.empty() || value == false || value == 0 || value == "auto" || value == "disable") continue;
            throw InputError("kvsize does not model what {}.{} does to memory", path_, key);
        }
    }

    bool has_object(const char* key) const { return json_.contains(key) && json_[key].is_object(); }
    Object operator[](const char* key) const {
        static const Json empty = Json::object();
        return {has_object(key) ? json_[key] : empty, fmt::format("{}.{}", path_, key)};
    }

private:
    const Json& json_;
    std::string path_;
};

Binding object(std::function<void(const Object&)> read) {
    return {Arity::one, "JSON", [read = std::move(read)](const Value& value) {
                const Json json = Json::parse(value.text, nullptr, false);
                if (!json.is_object()) value.refuse("is not a JSON object");
                read({json, value.flag});
            }};
}

void read_speculation(const Object& config, Vllm& command) {
    Settings& s = command.settings;
    config.read("method", [&](const Value& value) { command.speculative_method = value; });
    config.read("model", bind::text(command.inputs.draft, ""));
    config.read("num_speculative_tokens", bind::count(s.speculation.tokens, of_ranks));
    config.read("draft_tensor_parallel_size", [&](const Value& value) { s.whole_draft = value.count(of_ranks) == 1; });
    config.refuse({"kv_cache_dtype", "subfolder", "draft_lm_head_quantization", "prefill_skip_draft_verification"});
}

// A limit is a count, or an object that holds one.
void read_media_limits(const Object& limits, vllm::Multimodal& media) {
    const auto read = [&](const char* kind, bool& allowed) {
        const auto set = [&](const Value& value) { allowed = value.count(zero_or_more) != 0; };
        limits.has_object(kind) ? limits[kind].read("count", set) : limits.read(kind, set);
    };
    read("image", media.images);
    read("video", media.video);
    read("audio", media.audio);
}

// Earlier releases took image=2,video=0.
Binding media_limits(vllm::Multimodal& media) {
    Binding binding = object([&media](const Object& limits) { read_media_limits(limits, media); });
    binding.set = [set = std::move(binding.set)](const Value& value) {
        if (value.text.find('{') != std::string::npos) return set(value);
        Json limits = Json::object();
        for (const std::string& pair : split(value.text, ',')) {
            const std::size_t sign = pair.find('=');
            if (sign == std::string::npos) value.refuse("is not a JSON object");
            limits[pair.substr(0, sign)] = pair.substr(sign + 1);
        }
        set(value.part(limits.dump(-1, ' ', false, Json::error_handler_t::replace)));
    };
    return binding;
}

void read_compilation(const Object& config, Settings& s) {
    config.read("cudagraph_mode", [&](const Value& value) {
        const std::string mode = lower_case(value.text);
        s.enforce_eager = s.enforce_eager || mode == "none" || mode == "0";
        s.decode_graphs = mode != "piecewise" && mode != "1";
    });
    for (const char* key :
         {"cudagraph_capture_sizes", "max_cudagraph_capture_size", "max_prefill_cudagraph_capture_tokens"}) {
        config.read(key, bind::count(s.max_cudagraph_capture_size, {0, vllm_count.most, Suffixes::vllm}));
    }
}

// Earlier releases took a level in place of the object.
Binding compilation(Settings& s) {
    Binding binding = object([&s](const Object& config) { read_compilation(config, s); });
    binding.set = [set = std::move(binding.set)](const Value& value) {
        if (value.text.size() != 1) set(value);
    };
    return binding;
}

vllm::Connector connector_named(const std::string& name) {
    if (starts_with(name, "Nixl") || name == "LMCacheMPConnector") return vllm::Connector::exported;
    const bool registers = starts_with(name, "Mooncake") || starts_with(name, "MoRIIO") || starts_with(name, "UMBP");
    return registers ? vllm::Connector::registered : vllm::Connector::in_process;
}

void read_transfer(const Object& config, Settings& s) {
    config.read("kv_connector", [&](const Value& connector) {
        s.connector = connector_named(connector.text);
        // These cannot work with groups of layers, so vLLM turns the hybrid manager off for them.
        for (const char* name : {"LMCacheConnectorV1", "HF3FSKVConnector", "ExampleConnector"}) {
            s.hybrid_manager = s.hybrid_manager && connector.text != name;
        }
    });
    config.read("kv_buffer_device", [&](const Value& device) {
        if (device.text == "cpu") s.connector = vllm::Connector::in_process;
    });
    config["kv_connector_extra_config"].read("cpu_bytes_to_use", [&](const Value& value) {
        s.kv_offloading_size = Bytes{1} * std::clamp(value.real(), 0.0, 1e18);
    });
}

void read_attention(const Object& config, Settings& s) {
    config.read("backend", attention_backend(s.attention_backend));
    config.read("indexer_kv_dtype", bind::choice(s.fp4_indexer, "", {{"auto", false}, {"mxfp4", true}}));
    config.read("use_fp4_indexer_cache", bind::sets(s.fp4_indexer));  // its name in earlier releases
    config.refuse({"backend_per_kind", "hisparse_config", "sparse_mla_prefill_workspace_factor"});
}

void read_kernels(const Object& config, Settings& s) {
    config.read("moe_backend", moe_backend(s.trtllm_moe));
    config.refuse({"rdna_hybrid_w4a16_prefill_dequant", "b12x_moe_uncompressed_scales"});
}

void read_ngrams(const Object& config, Settings& s) {
    config.read("cpu_offload", bind::sets(s.offloads_ngrams));
    config.refuse({"disk_offload", "embedding_across_dp", "peer_group_size"});
}

// {"a": {"b": VALUE}} for the path "a.b". A value that is not JSON is a string.
std::string nested(std::string_view path, const std::string& value) {
    const auto quoted = [](std::string_view text) {
        return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    const std::vector<std::string> keys = split(path, '.');
    std::string text;
    for (const std::string& key : keys) text += fmt::format("{{{}:", quoted(key));
    return text + (Json::accept(value) ? value : quoted(value)) + std::string(keys.size(), '}');
}

// The opposite of --enable-X is --disable-X, and was --no-enable-X.
std::string respelled(std::string word) {
    std::replace(word.begin(), word.begin() + static_cast<std::ptrdiff_t>(std::min(word.find('='), word.size())), '_',
                 '-');
    for (const auto& [before, now] : {std::pair{"--no-enable-", "--disable-"}, {"--no-disable-", "--enable-"}}) {
        if (starts_with(word, before)) return now + word.substr(std::string_view(before).size());
    }
    return word;
}

}  // namespace

std::vector<Flag> Vllm::json_flags() {
    Settings& s = settings;
    return {{{"--speculative-config", "-sc"},
             "method, model, num_speculative_tokens and draft_tensor_parallel_size",
             object([this](const Object& config) { read_speculation(config, *this); })},
            {{"--limit-mm-per-prompt"},
             "an encoder whose inputs are all limited to 0 is not loaded",
             media_limits(s.multimodal)},
            {{"--mm-processor-kwargs"}, "max_pixels bounds the largest image", object([&s](const Object& config) {
                 config.read("max_pixels", bind::count(s.multimodal.max_pixels, vllm_count));
             })},
            {{"--compilation-config", "-cc"}, "the mode and sizes of CUDA graphs", compilation(s)},
            {{"--eplb-config"}, "num_redundant_experts", object([&s](const Object& config) {
                 config.read("num_redundant_experts", bind::count(s.redundant_experts, {0, max_count}));
             })},
            {{"--kv-transfer-config"},
             "a connector, and its tier of the cache on the host",
             object([&s](const Object& config) { read_transfer(config, s); })},
            {{"--attention-config", "-ac"},
             "backend and indexer_kv_dtype; its other keys that change memory are refused",
             object([&s](const Object& config) { read_attention(config, s); })},
            {{"--kernel-config"},
             "moe_backend; its other keys that change memory are refused",
             object([&s](const Object& config) { read_kernels(config, s); })},
            {{"--engram-config"},
             "cpu_offload, which keeps n-gram tables on the host",
             object([&s](const Object& config) { read_ngrams(config, s); })}};
}

Words plain_vllm_flags(const Words& words) {
    Words plain;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string name = word->substr(0, word->find('='));
        const std::size_t dot = name.find('.');
        const bool attached = name.size() < word->size();
        const bool is_flag = starts_with(name, "-") && name.find_first_of("0123456789.") != 1;
        if (word == words.begin() && *word == "serve") continue;
        if (starts_with(*word, "-O") && dot == std::string::npos) {
            plain.emplace_back("--optimization-level");
            if (word->size() > 2) plain.push_back(word->substr(attached ? 3 : 2));
        } else if (starts_with(*word, "--no")) {
            plain.push_back(respelled(*word));
        } else if (is_flag && dot != std::string::npos && (attached || word + 1 != words.end())) {
            plain.push_back(starts_with(name, "-O.") ? "-cc" : name.substr(0, dot));
            plain.push_back(nested(name.substr(dot + 1), attached ? word->substr(name.size() + 1) : *++word));
        } else {
            plain.push_back(*word);
        }
    }
    return plain;
}

}  // namespace calculator
