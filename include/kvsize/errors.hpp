// Every error, as a function that is deliberately not constexpr: reaching one in constant evaluation stops the
// compiler, which prints its name. At run time it is an ordinary return value.
#pragma once

#include "kvsize/result.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace errors {

inline Error a_model_needs_a_layer() { return {Cause::bad_model, "a model needs at least one layer"}; }
inline Error more_than_512_layers() { return {Cause::bad_model, "a model can have at most 512 layers"}; }
inline Error more_layers_than_the_model_has_room_for() {
    return {Cause::bad_model,
            "the layers do not fit this BasicModel's capacity: too many of them differ in too many ways"};
}
inline Error hidden_size_and_vocabulary_must_not_be_zero() {
    return {Cause::bad_model, "the hidden size and the vocabulary must not be zero"};
}
inline Error heads_must_not_be_zero() { return {Cause::bad_model, "head counts must not be zero"}; }
inline Error dimensions_must_not_be_zero() {
    return {Cause::bad_model, "head sizes, ranks and widths must not be zero"};
}
inline Error dimension_is_past_the_limit() {
    return {Cause::bad_model,
            "a dimension is past the limit: 65,536 for counts, ranks and head "
            "sizes, 16,777,216 for widths"};
}
inline Error kv_heads_must_divide_query_heads() {
    return {Cause::bad_model, "the KV heads must divide the query heads"};
}
inline Error window_must_not_be_zero() { return {Cause::bad_model, "a window or chunk must hold at least one token"}; }
inline Error part_needs_attention_in_its_layer() {
    return {Cause::bad_model, "a window, chunk, indexer or compression needs attention in its layer"};
}
inline Error active_experts_must_be_between_one_and_all() {
    return {Cause::bad_model, "the active experts must be between one and the number of experts"};
}
inline Error a_layer_has_two_attentions() { return {Cause::bad_model, "a layer has two attentions"}; }
inline Error a_layer_has_two_mlps() { return {Cause::bad_model, "a layer has two MLPs, or two mixtures of experts"}; }
inline Error the_same_kind_of_part_is_given_twice() {
    return {Cause::bad_model, "a window, indexer, recurrent block, tower or other part is given twice"};
}
inline Error shared_cache_needs_an_earlier_layer_that_owns_one() {
    return {Cause::bad_model, "a layer with a shared cache needs an earlier layer that owns one like it"};
}
inline Error trait_belongs_on_the_model_not_a_layer() {
    return {Cause::bad_model, "a trait of the whole model, such as tied_embeddings, is given to a layer"};
}
inline Error trait_belongs_on_a_layer_not_the_model() {
    return {Cause::bad_model, "a trait of single layers, such as shared_cache, is given to the model"};
}
inline Error a_layers_cache_traits_contradict_each_other() {
    return {Cause::bad_model, "a layer's cache can be only one of shared, cross-attention's and absent"};
}
inline Error cross_attention_needs_plain_heads() {
    return {Cause::bad_model, "cross-attention needs multi-head, grouped-query or multi-query attention in its layer"};
}
inline Error more_than_8_window_sizes() {
    return {Cause::bad_model, "a model can have at most 8 different windows, chunks and compression ratios"};
}

inline Error weights_are_another_models() { return {Cause::bad_setting, "the weights are those of another model"}; }
inline Error count_is_out_of_range() { return {Cause::bad_setting, "a count is negative or too large for its type"}; }
inline Error size_does_not_fit_size_t() {
    return {Cause::bad_setting, "the size is too large to allocate on this machine"};
}
inline Error precision_must_not_be_empty() {
    return {Cause::bad_setting, "a precision needs at least one element and one byte in a block"};
}
inline Error block_must_divide_the_row() {
    return {Cause::bad_setting, "the precision's block size does not divide a row of this model"};
}
inline Error block_type_is_not_a_weight_format() {
    return {Cause::bad_setting, "a ggml block type is not a weight format: use the gguf mix of that name"};
}
inline Error setting_must_not_be_zero() {
    return {Cause::bad_setting, "context, batch, block, sequence and rank counts must not be zero"};
}
inline Error alignment_must_be_a_power_of_two() { return {Cause::bad_setting, "an alignment must be a power of two"}; }
inline Error setting_is_past_the_limit() {
    return {Cause::bad_setting, "a context, batch, block, sequence or rank count is past the limit of 4,294,967,295"};
}
inline Error tensor_ranks_must_divide_the_heads() {
    return {Cause::bad_setting,
            "the tensor-parallel size must divide the query heads, and divide or "
            "be a multiple of the KV heads"};
}
inline Error layers_that_loop_cannot_be_pipelined() {
    return {Cause::bad_setting, "a model whose layers run more than once cannot be split into a pipeline"};
}
inline Error more_stages_than_layers_or_64() {
    return {Cause::bad_setting, "a pipeline can have at most one stage for each layer, and at most 64"};
}
inline Error context_ranks_must_share_a_kv_head() {
    return {Cause::bad_setting,
            "the decode-context size must divide the number of tensor ranks that "
            "hold the same KV head"};
}
inline Error context_split_needs_full_attention() {
    return {Cause::bad_setting, "decode-context parallelism does not work with windowed or compressed layers"};
}
inline Error expert_split_needs_experts() {
    return {Cause::bad_setting, "expert parallelism needs a model with experts"};
}
inline Error block_must_be_a_multiple_of_each_compression_ratio() {
    return {Cause::bad_setting, "a page must hold a multiple of each compression ratio's tokens"};
}
inline Error more_than_32_shapes_of_cache() {
    return {Cause::bad_model, "an arena can hold layers of at most 32 different cache sizes"};
}
inline Error more_than_7_formats_in_weight_rules() {
    return {Cause::bad_setting, "weight rules can name at most 7 formats besides the first"};
}
inline Error partition_must_match_the_stages_and_layers() {
    return {Cause::bad_setting, "the partition must have a count for each stage, and they must add up to the layers"};
}
inline Error speculation_needs_a_draft() {
    return {Cause::bad_setting, "this method of speculation needs a draft model or head"};
}
inline Error more_than_16_lengths_in_a_workload() {
    return {Cause::bad_setting, "a workload can have at most 16 lengths"};
}
inline Error prefix_is_longer_than_a_sequence() {
    return {Cause::bad_setting, "the shared prefix is longer than a sequence"};
}
inline Error device_count_must_match_the_split() {
    return {Cause::bad_setting, "give one device for all ranks, or one for each rank (at most 64)"};
}
inline Error more_gpus_than_hardware_can_list() {
    return {Cause::bad_setting, "there can be at most 16,384 GPUs, of 8 kinds, in a list of at most 64"};
}
inline Error split_needs_more_gpus_than_there_are() {
    return {Cause::bad_setting, "the split has more ranks than there are GPUs"};
}
inline Error more_than_16_gpus() { return {Cause::bad_setting, "llama.cpp takes at most 16 GPUs"}; }
inline Error device_is_not_among_the_gpus() {
    return {Cause::bad_setting, "a device is named that is not among the GPUs"};
}
inline Error more_shares_than_gpus() {
    return {Cause::bad_setting, "the tensor split has more shares than there are GPUs"};
}
inline Error tensor_split_must_not_be_negative() {
    return {Cause::bad_setting, "a share of the tensor split is negative or not a number"};
}
inline Error utilization_must_be_between_0_and_1() {
    return {Cause::bad_setting, "the utilization must be above 0 and at most 1"};
}
inline Error ratio_is_out_of_range() {
    return {Cause::bad_setting, "a ratio must be above 0, and that of sliding to full tokens at most 1"};
}
inline Error more_is_free_after_loading_than_before() {
    return {Cause::bad_setting, "more memory cannot be free after loading than before"};
}
inline Error free_memory_needs_the_card() {
    return {Cause::bad_setting, "name the GPU as well as its free memory, since the engine's defaults depend on it"};
}
inline Error draft_steps_top_k_and_tokens_go_together() {
    return {Cause::bad_setting, "give a draft's steps, top-k and tokens together, or none of them"};
}

inline Error model_describes_only_its_cache() {
    return {Cause::unknown, "the weights are not known: this model describes only its cache"};
}
inline Error engine_rule_depends_on_the_family() {
    return {Cause::unknown, "this engine's rule depends on the family, and the model names none"};
}
inline Error engine_rule_for_this_model_is_not_known() {
    return {Cause::unknown, "this engine does not run this model, or its rule for it is not known"};
}
inline Error engine_rule_for_this_setting_is_not_known() {
    return {Cause::unknown, "this engine's rule for these settings on this model is not known"};
}
inline Error engine_rule_for_this_card_is_not_known() {
    return {Cause::unknown, "this engine's rules are known only for NVIDIA's cards"};
}
inline Error default_fraction_depends_on_the_tower() {
    return {Cause::unknown,
            "the default mem-fraction-static depends on an image encoder that is not modelled, so state one"};
}
inline Error mix_for_this_family_is_not_known() {
    return {Cause::unknown, "llama.cpp's quantization mix for this family is not known"};
}

}  // namespace errors
}  // namespace v0_2
}  // namespace kvsize
