// Contradictions and mismatches that are refused at run time. tests/compile_fail has their compile-time twins.
#include "support/checks.hpp"

using namespace support;

namespace {

constexpr Attention heads = mha(QueryHeads{4}, HeadDim{16});

template <class... Parts>
Result<CacheLayout> layout_of_parts(const Parts&... parts) {
    return cache_layout(architecture(Hidden{64}, Vocab{100}, Tokens{0}, parts...));
}

}  // namespace

TEST_CASE("a part that is given twice is an error") {
    const Mixture experts = moe(Experts{4}, Active{2}, Width{8});
    const Recurrent state = short_conv(Width{64}, Kernel{3});
    const Tower tower = vision_tower(Hidden{64}, layers(1, heads), Parameters{1});
    check_refused(layout_of_parts(layers(1, heads, mqa(QueryHeads{4}, HeadDim{16}))), "two attentions");
    check_refused(layout_of_parts(layers(1, heads), layers(1, heads, heads)), "two attentions");
    check_refused(layout_of_parts(layers(1, mlp(Width{8}), gated_mlp(Width{8}))), "two MLPs");
    check_refused(layout_of_parts(layers(1, experts, experts)), "two mixtures");
    check_refused(layout_of_parts(layers(1, state, state)), "given twice");
    check_refused(layout_of_parts(layers(1, heads, sliding_window(Tokens{8}), chunked(Tokens{8}))), "given twice");
    check_refused(layout_of_parts(layers(1, heads), tower, tower), "given twice");
    CHECK(layout_of_parts(layers(1, heads, state, gated_mlp(Width{8}), experts)));
}

TEST_CASE("a shared cache needs an owner before it") {
    const LayerRun sharing = layers(1, heads, Trait::shared_cache);
    check_refused(layout_of_parts(sharing, layers(1, heads)), "owns one");
    check_refused(layout_of_parts(layers(1, mlp(Width{8})), sharing), "owns one");
    check_refused(layout_of_parts(layers(1, heads, Trait::cross_attention), sharing), "owns one");
    CHECK(layout_of_parts(layers(1, heads), sharing));
}

TEST_CASE("a trait in the wrong place is an error") {
    for (const Trait trait : {Trait::tied_embeddings, Trait::head_bias, Trait::embedding_norm, Trait::no_final_norm,
                              Trait::unmodelled_tower, Trait::cache_only, Trait::no_head}) {
        check_refused(layout_of_parts(layers(1, heads, trait)), "given to a layer");
    }
    for (const Trait trait : {Trait::shared_cache, Trait::cross_attention, Trait::added_cross_attention,
                              Trait::uncached, Trait::borrowed_block}) {
        check_refused(layout_of_parts(layers(1, heads), trait), "given to the model");
    }
    check_refused(layout_of_parts(layers(1, mlp(Width{8}), Trait::added_cross_attention)), "cross-attention needs");
    check_refused(layout_of_parts(layers(1, heads, Trait::uncached, Trait::cross_attention)), "only one of");
}

TEST_CASE("another model's weights are refused") {
    const auto& llama = model_of<models::Llama3_1_70B>;
    const Deployment card = Deployment{}.add_device(32_GiB);
    // Qwen 2.5 72B is as deep and as wide.
    for (const ModelView& other :
         {ModelView(model_of<models::Llama3_1_8B>), ModelView(model_of<models::Qwen2_5_72B>)}) {
        const Weights weights = must(weigh(other, bf16));
        check_refused(plan(llama, weights, Tokens{8192}, card), "another model");
        check_refused(fewest_gpus(llama, weights, Tokens{8192}, card), "another model");
        check_refused(vllm::allocate(llama, weights, {}), "another model");
        check_refused(llama_cpp::allocate(llama, weights), "another model");
        check_refused(llama_cpp::best_offload(llama, weights, {}, llama_cpp::Gpus{}.add(32_GiB)), "another model");
    }
    CHECK(check(model_of<models::DeepSeekV3_2>, must(weigh(model_of<models::DeepSeekV3>, bf16))));
    // These two differ in their vocabularies alone.
    CHECK(check(model_of<models::Llama3_1_8B>, must(weigh(model_of<models::Mistral7B_v0_1>, bf16))));
}

TEST_CASE("a model's own weights are accepted, at any context, and so are unknown ones") {
    Model longer = to_model(model_of<models::Qwen3_8B>);
    longer.context = Tokens{131'072};
    CHECK_FALSE(check(longer, must(weigh(model_of<models::Qwen3_8B>, awq()))));
    CHECK_FALSE(check(longer, Weights{}));
}

TEST_CASE("context ranks divide the bytes of a token") {
    const CacheLayout layout = must(cache_layout(model_of<models::DeepSeekV3>, f16, Tokens{1}, {8, 1, 8}));
    CHECK(layout.bytes_per_token() == Bytes{61 * 576 * 2 / 8});
}

TEST_CASE("a length that is given twice is one length") {
    const Workload twice = Workload(Tokens{8192}, Sequences{2}).add(Tokens{8192}, Sequences{3});
    const Deployment card = Deployment{}.add_device(10_GiB).set_reserve(0_GiB);
    const Plan answer = must(plan(model_of<models::Llama3_1_8B>, Weights{}, twice, card));
    CHECK(answer.kv == 5_GiB);
    CHECK(answer.max_sequences == Sequences{10});
    CHECK(answer.max_context == Tokens{16'384});
}

TEST_CASE("a context that memory allows can be cut to the trained one") {
    using Windowed = models::Mistral7B_v0_1;
    CHECK(model_of<Windowed>.within_context(layout_of<Windowed>.max_context(1_GiB)) == Tokens{32'768});
    CHECK(model_of<Windowed>.within_context(Tokens{100}) == Tokens{100});
}
