// Settings that SGLang does not start with, and those for which kvsize has no rule.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/state.hpp"
#include "kvsize/memory/cache_rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

constexpr Error check(const ModelView& model, const Settings& s) {
    if (any_zero(s.split.tensor, s.split.pipeline, s.expert_ranks, s.attention_dp, s.replicas, s.nodes)) {
        return errors::setting_must_not_be_zero();
    }
    if (s.split.pipeline > lesser(model.depth(), max_stages)) return errors::more_stages_than_layers_or_64();
    const Drafting& d = s.drafting;
    if (any_above(max_count, s.split.tensor, s.attention_dp, s.replicas, d.steps, d.top_k, d.tokens) ||
        any_above(max_setting, value_of(s.context_length), value_of(s.page_size), value_of(s.chunked_prefill_size),
                  value_of(s.max_running_requests), value_of(s.largest_decode_graph))) {
        return errors::setting_is_past_the_limit();
    }
    const auto is_share = [](double x) { return x >= 0 && x <= 1; };
    if (!is_share(s.mem_fraction_static)) return errors::utilization_must_be_between_0_and_1();
    if (!is_share(s.swa_full_tokens_ratio) || !(s.mamba_full_memory_ratio > 0) || !(s.hicache_ratio > 0)) {
        return errors::ratio_is_out_of_range();
    }
    if (s.free_memory.after > s.free_memory.before) return errors::more_is_free_after_loading_than_before();
    const bool partial = d.steps == 0 ? d.top_k != 0 || d.tokens != 0 : d.top_k == 0 || (d.top_k > 1 && d.tokens == 0);
    return d && partial ? errors::draft_steps_top_k_and_tokens_go_together() : Error{};
}

constexpr Error check(const Server& server) {
    const Settings& asked = server.asked;
    if (server.gpu.maker != Maker::nvidia && server.gpu.maker != Maker::unknown) {
        return errors::engine_rule_for_this_card_is_not_known();
    }
    if (asked.free_memory && server.subject.hardware.count() == 0) return errors::free_memory_needs_the_card();
    if (server.drafting && server.subject.draft == nullptr && !server.drafts_with_mtp()) {
        return errors::speculation_needs_a_draft();
    }
    const bool beyond_attention = server.shapes.state || server.two_pools();
    const bool unknown = (server.windowed_drafts() && !server.two_pools()) ||
                         (beyond_attention && asked.phases == Phases::decode) ||
                         (server.pooled_layers() && (!asked.sliding_pool || asked.host_cache));
    return unknown ? errors::engine_rule_for_this_setting_is_not_known() : Error{};
}

constexpr const char* split_refusal(const Server& server) {
    const Settings& asked = server.asked;
    const std::uint32_t tensor = asked.split.tensor;
    if (tensor % asked.attention_dp != 0) return "attn-dp-size must divide tp-size";
    if (asked.attention_dp > 1 && asked.replicas > 1) return "dp-size and attn-dp-size cannot be combined";
    const std::uint32_t groups = server.shapes.state.kind == Recurrent::Kind::mamba2 ? server.shapes.state.groups : 0;
    if (!heads_divide(server.model, server.attention_ranks()) ||
        (groups > 1 && groups % server.attention_ranks() != 0)) {
        return "the tensor ranks do not divide the heads";
    }
    const Mixture& mixture = server.shapes.mixture;
    const std::uint32_t expert_ranks = server.expert_ranks();
    if (tensor % expert_ranks != 0 || mixture.experts % expert_ranks != 0) {
        return "ep-size must divide tp-size and the experts";
    }
    // Formats with tiles of scales, or with zero points, need whole groups on each rank.
    const Packing& packing = server.subject.target.format.packing;
    const bool whole_groups =
        packing.group_rows > 1 || same_text(packing.name, "awq") || same_text(packing.name, "gptq");
    const std::uint32_t group = greater(packing.group_columns, 1U);
    const auto cuts_a_group = [&](const Layer& layer) {
        return layer.dense.width % group == 0 && layer.dense.width / group % tensor != 0;
    };
    if (whole_groups && !asked.whole_dense_mlps && server.model.any_layer(cuts_a_group)) {
        return "a rank's slice of an MLP would cut its groups of quantized weights";
    }
    return server.drafting && asked.split.pipeline > 1 ? "speculation does not work with pipeline stages" : nullptr;
}

// Before it looks at its memory.
constexpr const char* early_refusal(const Server& server) {
    const Settings& asked = server.asked;
    if (const char* refusal = split_refusal(server)) return refusal;
    if (!asked.allow_longer_context && server.context > derived_context(server.model, server.family)) {
        return "context-length is longer than the model's";
    }
    if (asked.chunked_prefill && asked.phases != Phases::decode && server.chunk % server.page != 0) {
        return "chunked-prefill-size must be a multiple of the page size";
    }
    if (asked.host_cache && !asked.radix_cache) return "the hierarchical cache needs the radix cache";
    if ((server.sparse_latent() || server.pooled_layers()) && asked.kv_type == KvType::fp8_e5m2) {
        return "sparse attention takes only bfloat16 and fp8_e4m3 caches";
    }
    const bool paged_trees =
        (server.backend == Backend::fa3 || server.backend == Backend::other) && !server.shapes.indexer;
    if (server.drafting.top_k > 1 && server.page > 1 && !paged_trees) {
        return "this attention backend needs speculative-eagle-topk 1";
    }
    if (server.two_pools() && !server.family.has(Quirk::windows | Quirk::whole_windows)) {
        return "this family's windowed layers need disable-hybrid-swa-memory";
    }
    if (!server.shapes.state || !server.caches_prefixes()) return nullptr;
    if (asked.state_strategy == StateStrategy::no_buffer && asked.overlap_schedule) {
        return "the no_buffer strategy needs overlap scheduling off";
    }
    const bool unbuffered = state_strategy(server) == StateStrategy::no_buffer;
    return unbuffered && server.page > 1 ? "the no_buffer strategy needs pages of one token" : nullptr;
}

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
