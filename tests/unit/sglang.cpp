// What the recordings of sglang_recorded.cpp cannot show: the estimates, and what lies outside SGLang's budget.
#include "support/checks.hpp"

using namespace support;

namespace {

template <class Description>
Answer<sglang::Engine> sglang_answer(const Hardware& hardware, const sglang::Settings& settings) {
    const Weights weights = must(weigh(model_of<Description>, bf16));
    return must(ask<sglang::Engine>({{model_of<Description>, weights}, hardware}, settings));
}

}  // namespace

TEST_CASE("SGLang: the range of the pool holds a public log, and its centre is near") {
    const Tokens logged{871'371};  // Llama 3 8B on an H200
    sglang::Settings settings;
    settings.mem_fraction_static = 0.8717961202189594;
    const auto& llama = model_of<models::Llama3_1_8B>;
    const Weights weights = must(weigh(llama, bf16));
    const auto tokens = [&](Bound bound) {
        return must(sglang::allocate({{llama, weights}, gpus::h200}, settings, bound)).max_total_num_tokens;
    };
    CHECK(tokens(Bound::high) < logged);
    CHECK(tokens(Bound::low) > logged);
    CHECK(tokens(Bound::centre) > logged * 0.995);
    CHECK(tokens(Bound::centre) < logged * 1.005);
}

TEST_CASE("SGLang: a request table that outgrows the card does not fit, though the pools do") {
    const auto answer = sglang_answer<models::Llama4Scout>({gpus::h100, 8}, {});
    CHECK(answer.details.refusal == nullptr);
    CHECK(answer.details.request_table == Bytes{4} * 2049 * (10'485'760 + 1));
    CHECK((answer.verdict == Verdict::does_not_fit && answer.certain));
    REQUIRE(answer.remedies.size() != 0);
    CHECK(answer.remedies.begin()->kind == RemedyKind::shorter_context);
}

TEST_CASE("SGLang: a pool that is shorter than the context fits, and bounds the longest context") {
    const auto answer = sglang_answer<models::Llama3_1_8B>(gpus::rtx_5090, {});
    CHECK(answer.fits());
    CHECK(answer.footprint.sequences == Sequences{0});
    CHECK(answer.max_context.value == answer.details.max_total_num_tokens);
}

TEST_CASE("SGLang: where the fraction leaves no budget, a larger one is advised with a context that fits") {
    sglang::Settings settings;
    settings.mem_fraction_static = 0.6;
    const auto answer = sglang_answer<models::Llama3_1_8B>(gpus::rtx_4090, settings);
    CHECK(answer.details.refusal != nullptr);
    REQUIRE(answer.remedies.size() != 0);
    const Remedy<sglang::Engine>& remedy = *answer.remedies.begin();
    CHECK(remedy.kind == RemedyKind::other_utilization_and_context);
    CHECK(sglang_answer<models::Llama3_1_8B>(gpus::rtx_4090, remedy.settings).footprint.sequences == Sequences{1});
}

TEST_CASE("SGLang: settings that make no sense, or have no rule, are errors") {
    const Checkpoint llama(model_of<models::Llama3_1_8B>);
    check_refused(sglang::allocate({llama, gpus::rx_7900_xtx}, {}), "NVIDIA");
    sglang::Settings settings;
    settings.free_memory = {78_GiB, 60_GiB};
    check_refused(sglang::allocate(llama, settings), "name the GPU");
    settings.free_memory = {60_GiB, 78_GiB};
    check_refused(sglang::allocate({llama, gpus::h100}, settings), "after loading");
    settings = {};
    settings.drafting.algorithm = sglang::Drafting::Algorithm::eagle;
    check_refused(sglang::allocate(llama, settings), "needs a draft");
    settings.drafting.top_k = 2;
    check_refused(sglang::allocate(llama, settings), "together");
}
