// The transformers engine, and what engines decline.
#include "support/checks.hpp"

using namespace support;

TEST_CASE("engines decline what they have no rule for") {
    const Model nameless = architecture(Hidden{64}, Vocab{64}, Tokens{0},
                                        layers(1, mla(QueryHeads{4}, Rank{32}, RopeDim{8}, HeadDim{8}, ValueDim{8})));
    check_refused(vllm::allocate(nameless, Weights{}, {}), "depends on the family");
}

TEST_CASE("transformers: measured caches") {
    CHECK(must(transformers::allocate(model_of<models::DeepSeekV3_2>, {Tokens{8192}})).kv ==
          Bytes{2} * 61 * 8192 * (576 + 128));
    CHECK(must(transformers::allocate(model_of<models::DeepSeekV3>, {Tokens{8192}})).kv == Bytes{575'668'224});
    const auto& mistral = model_of<models::Mistral7B_v0_1>;
    CHECK(must(transformers::allocate(mistral, {Tokens{8192}})).kv == 128_KiB * 4095);
    CHECK(must(transformers::allocate(mistral, {Tokens{8192}, Sequences{2}, f32, transformers::Cache::preallocated}))
              .kv == 2_GiB);
}
