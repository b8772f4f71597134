// How the values of SGLang's flags are read.
#pragma once

#include "engines/sglang.hpp"

namespace calculator::sglang_flags {

using sglang::Backend;
using sglang::Settings;

inline constexpr CountRule count_rule{1, 0xFFFF'FFFF, Suffixes::sglang};

inline Binding custom(std::string value_name, std::function<void(const Value&)> set, Arity arity = Arity::one) {
    return {arity, std::move(value_name), std::move(set)};
}

inline Binding ratio(double& setting) {
    return custom("X", [&setting](const Value& value) { setting = value.real(); });
}

// For a flag that is modelled only where it asks for what SGLang does anyway.
inline Binding only(std::string_view usual) {
    return custom(std::string(usual), [usual](const Value& value) {
        if (value.text != usual) value.refuse(fmt::format("is not modelled; only {} is", usual));
    });
}

inline Binding any_but(std::string_view unmodelled) {
    return custom("NAME", [unmodelled](const Value& value) {
        if (value.text == unmodelled) value.refuse("is not modelled");
    });
}

inline Binding free_memory(sglang::FreeMemory& setting) {
    const auto set = [&setting](const Value& value) {
        const std::size_t comma = value.text.find(',');
        if (comma == std::string::npos) value.refuse("is not two sizes, such as 78.5GB,63.4GB");
        // SGLang's log says GB for GiB.
        setting = {value.part(value.text.substr(0, comma)).size(Gigabytes::as_sold),
                   value.part(value.text.substr(comma + 1)).size(Gigabytes::as_sold)};
    };
    const auto show = [&setting] {
        return setting ? bind::Shown(fmt::format("{}B,{}B", value_of(setting.before), value_of(setting.after)))
                       : bind::Shown();
    };
    return {Arity::one, "BEFORE,AFTER", set, show};
}

inline Binding chunked_prefill(Settings& s) {
    return custom("N|-1", [&s](const Value& value) {
        s.chunked_prefill = value.text != "-1";
        if (s.chunked_prefill) s.chunked_prefill_size = Tokens{value.count(count_rule)};
    });
}

inline Binding attention_backend(Backend& setting) {
    return bind::choice(setting, "NAME",
                        {{"flashinfer", Backend::other},
                         {"triton", Backend::other},
                         {"torch_native", Backend::other},
                         {"dsa", Backend::other},
                         {"nsa", Backend::other},
                         {"dsv4", Backend::other},
                         {"fa3", Backend::fa3},
                         {"fa4", Backend::fa4},
                         {"flashmla", Backend::flashmla},
                         {"trtllm_mha", Backend::trtllm_mha},
                         {"trtllm_mla", Backend::trtllm_mla},
                         {"cutedsl_mla", Backend::trtllm_mla}});
}

// A backend for prefill alone counts only if it has a page size of its own.
inline Binding prefill_backend(Backend& setting) {
    return custom("NAME", [&setting](const Value& value) {
        Backend named = Backend::by_card;
        attention_backend(named).set(value);
        if (named == Backend::trtllm_mha || named == Backend::fa4) setting = named;
    });
}

// Either phase's TensorRT-LLM kernels settle the layout for both.
inline Binding sparse_backend(Backend& setting) {
    return custom("NAME", [&setting](const Value& value) {
        if (value.text == "tilelang") value.refuse("is not modelled");
        const bool trtllm = setting == Backend::trtllm_mla || value.text == "trtllm" || value.text == "prims_ts";
        setting = trtllm ? Backend::trtllm_mla : Backend::flashmla;
    });
}

inline Binding graph_sizes(Sequences& largest) {
    const auto set = [&largest](const Value& value) { largest = std::max(largest, Sequences{value.count()}); };
    return custom("N...", set, Arity::list);
}

}  // namespace calculator::sglang_flags
