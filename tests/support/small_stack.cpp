// Usage: small_stack MODEL
// Builds one model and loads another, and plans both. The test runs it with 64 KiB of stack.
#include <iostream>
#include <kvsize/io/compiled.hpp>
#include <kvsize/kvsize.hpp>

using namespace kvsize;

namespace {

Result<Model> build(std::uint32_t depth) {
    Model model = architecture(Hidden{4096}, Vocab{128'256}, Tokens{131'072}, "llama");
    model.add(layers(depth, gqa(QueryHeads{32}, KvHeads{8}, HeadDim{128}), gated_mlp(Width{14'336})));
    if (const Error error = check(model)) return error;
    return model;
}

void print_plan(const Model& model, const Weights& weights) {
    std::cout << value_of(plan(model, weights, Tokens{8192}, Deployment{}.add_device(24_GiB))->kv) << '\n';
}

void print_arena(const Model& model) { std::cout << cache_arena(model, f16, Tokens{8192})->size() << '\n'; }

void plan_a_built_model(const char* /*path*/) {
    const Result<Model> model = build(32);
    const Result<Weights> weights = weigh(*model, gguf::q4_k_m);
    print_plan(*model, *weights);
    print_arena(*model);
}

void plan_a_loaded_model(const char* path) {
    const Loaded<ModelFile> file = compiled::load_model(path);
    if (file->weights) print_plan(file->model, *file->weights);
    print_arena(file->model);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    // Called through a pointer, so that they are not inlined into one frame.
    for (void (*volatile step)(const char*) : {plan_a_built_model, plan_a_loaded_model}) step(argv[1]);
}
