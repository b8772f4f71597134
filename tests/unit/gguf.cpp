// Reading GGUF.
#include <kvsize/io/config/families.hpp>
#include <kvsize/io/gguf.hpp>
#include <map>
#include <sstream>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

Loaded<ModelFile> read(const std::string& bytes) {
    ByteSource source{std::string_view(bytes)};
    return read_gguf(source);
}

Loaded<ModelFile> read_as_stream(const std::string& bytes) {
    std::istringstream stream(bytes);
    ByteSource source(stream);
    return read_gguf(source);
}

Bytes cache_of(const Gguf& gguf, std::uint64_t tokens) {
    return must(cache_layout(must(read(gguf.header())).model)).bytes(Tokens{tokens});
}

Bytes stored(const ModelFile& file) { return file.weights.value_or(Weights{}).stored(); }

constexpr Bytes layer_token{512};  // 2 KV heads x 64 x (K and V) x 2 bytes
constexpr Bytes small_gguf_tensors{2 * 256 * 100 + 2 * (1024 + 2 * 256 * (256 + 128 + 512))};

Gguf shard(Gguf gguf, std::uint16_t number) {
    gguf.raw("split.no", 2, little_endian(number)).raw("split.count", 2, little_endian<std::uint16_t>(2));
    return add_gguf_layer(gguf.raw("split.tensors.count", 5, little_endian<std::uint32_t>(8)), number);
}

}  // namespace

TEST_CASE("GGUF: the architecture and the tensors") {
    for (const std::uint32_t file_version : {2U, 3U}) {
        CHECK(stored(must(read(small_gguf().header(file_version)))) == small_gguf_tensors);
    }
    const ModelFile file = must(read(small_gguf().file()));
    CHECK(file.model.vocab == 100);
    CHECK(file.model.has(Trait::tied_embeddings));
    CHECK(file.parameters.value_or(ParameterCount{}).text == 256 * 100 + 2 * (256 + 256 * 896));
    CHECK(must(cache_layout(file.model)).bytes_per_token() == layer_token * 2);
    CHECK(file.weight_notes.empty());
    // Q8_0 takes 34 bytes for 32 of every matrix, and leaves the norms.
    CHECK(must(file.weigh(gguf::q8_0)).stored() == Bytes{(256 * 100 + 2 * 256 * 896) / 32 * 34 + 2 * 1024});
}

TEST_CASE("GGUF: a file that ends after its tensor table is answered, with a note") {
    for (const auto reader : {read, read_as_stream}) {
        CHECK(must(reader(small_gguf().header())).weight_notes.size() == 1);
    }
    CHECK(must(read_as_stream(small_gguf().file())).weight_notes.empty());
}

TEST_CASE("GGUF: a header cut at any byte is refused") {
    const std::string header = small_gguf().header();
    for (std::size_t length = 4; length < header.size(); ++length) {
        check_refused(read(header.substr(0, length)), "truncated");
        check_refused(read_as_stream(header.substr(0, length)), "truncated");
    }
}

TEST_CASE("GGUF: a vocabulary alone, larger than the read buffer") {
    const ModelFile file = must(read_as_stream(gguf_metadata("llama").words("tokenizer.ggml.tokens", 50'000).header()));
    CHECK(file.model.vocab == 50'000);
    CHECK_FALSE(file.weights);
}

TEST_CASE("GGUF: which layers have a window") {
    const auto windowed = [](const char* architecture) {
        return gguf_metadata(architecture, 6).number(".attention.sliding_window", 10);
    };
    CHECK(cache_of(windowed("gemma2"), 100) == layer_token * 330);
    CHECK(cache_of(windowed("gemma3"), 100) == layer_token * 150);
    CHECK(cache_of(windowed("gemma3").number(".attention.sliding_window_pattern", 3), 100) == layer_token * 240);
    CHECK(cache_of(gguf_metadata("gemma3", 6), 100) == layer_token * 600);
    CHECK(cache_of(windowed("phi3"), 100) == layer_token * 60);
    CHECK(cache_of(windowed("qwen2"), 100) == layer_token * 600);
    const std::uint32_t two_as_float = 0x40000000;
    CHECK(cache_of(gguf_metadata("gemma3n", 6).raw(".attention.shared_kv_layers", 6, little_endian(two_as_float)),
                   100) == layer_token * 400);
    Gguf gemma4 = windowed("gemma4")
                      .numbers(".attention.sliding_window_pattern", {1, 0, 1, 1, 0, 1})
                      .number(".attention.shared_kv_layers", 2);
    CHECK(cache_of(gemma4.number(".attention.key_length_swa", 32).number(".attention.value_length_swa", 32), 100) ==
          layer_token * (100 + 15));
}

TEST_CASE("GGUF: which layers have an indexer") {
    const auto indexed = [](const char* architecture) {
        return gguf_metadata(architecture, 8)
            .number(".attention.indexer.head_count", 2)
            .number(".attention.indexer.key_length", 32);
    };
    const Bytes key{64};
    CHECK(cache_of(indexed("glm-dsa"), 1) == layer_token * 8 + key * 8);
    CHECK(cache_of(indexed("glm-dsa").numbers(".attention.indexer.types", {1, 0, 0, 0, 1, 0, 0, 0}), 1) ==
          layer_token * 8 + key * 2);
    CHECK(cache_of(indexed("minimax-m3").number(".leading_dense_block_count", 3), 1) == layer_token * 8 + key * 5);

    // A window of 16 in each layer, 256 / 4 entries with their index keys, and 256 / 128 entries.
    Gguf pooled = indexed("deepseek4").numbers(".attention.compress_ratios", {0, 0, 4, 128, 0, 0, 0, 0, 0});
    pooled.number(".attention.sliding_window", 16)
        .number(".attention.key_length", 64)
        .number(".attention.q_lora_rank", 8);
    pooled.number(".attention.output_group_count", 2).number(".attention.output_lora_rank", 8);
    CHECK(cache_of(pooled, 256) == Bytes{128} * (8 * 16 + 64 + 2) + key * 64);
}

TEST_CASE("GGUF: a full layer that leads its period, lightning attention, n-grams and encoders") {
    CHECK(cache_of(gguf_metadata("laguna", 5).number(".attention.sliding_window", 10), 100) ==
          layer_token * (2 * 100 + 3 * 10));
    CHECK(cache_of(gguf_metadata("minimax-01", 8), 1) == layer_token + Bytes{4} * (7 * 4 * 64 * 64));
    CHECK(cache_of(gguf_metadata("bert"), 100) == Bytes{0});

    Gguf streams = gguf_metadata("qwen4exp").numbers(".attention.recurrent_layers", {0, 0}).numbers(".ple.layers", {1});
    streams.number(".hyper_connection.count", 4).number(".embedding_length_per_layer_input", 16);
    streams.number(".ple.ngram_size", 3).number(".ple.heads_per_ngram", 2).number(".ple.conv_kernel", 4);
    CHECK(cache_of(streams, 1) == layer_token * 2 + Bytes{2} * (4 * 256 * 3 * 3) + Bytes{16});  // and two token ids
}

TEST_CASE("GGUF: latent attention, state and draft layers") {
    Gguf latent = gguf_metadata("deepseek2").number(".attention.kv_lora_rank", 512).number(".rope.dimension_count", 64);
    CHECK(cache_of(latent.number(".attention.key_length_mla", 192).number(".attention.value_length_mla", 128), 1) ==
          Bytes{2304});

    Gguf hybrid("lfm2");
    hybrid.number(".block_count", 3)
        .number(".embedding_length", 256)
        .number(".attention.head_count", 4)
        .number(".shortconv.l_cache", 3);
    CHECK(cache_of(hybrid.numbers(".attention.head_count_kv", {0, 2, 0}), 1) ==
          layer_token + Bytes{2048});  // 2 layers x 2 x 256 x 2

    Gguf with_draft = gguf_metadata("glm4moe").number(".nextn_predict_layers", 1);
    const ModelFile file = must(read(add_gguf_layer(add_gguf_layer(with_draft, 0), 1).header()));
    CHECK(file.model.depth() == 1);
    CHECK(stored(file) == file.weights.value_or(Weights{}).loaded() * 2);
}

TEST_CASE("GGUF: any shard stands for the model, and a missing one is named") {
    const TemporaryFolder folder;
    const auto second = folder.write("m-00002-of-00002.gguf", shard(Gguf(), 1).file());
    check_refused(load_gguf(second), "m-00001-of-00002.gguf: this shard is missing");
    const auto first = folder.write("m-00001-of-00002.gguf", shard(gguf_metadata("llama"), 0).file());
    for (const auto& path : {first, second}) CHECK(stored(must(load_gguf(path))) == small_gguf_tensors - Bytes{51'200});
    CHECK_FALSE(must(read(shard(gguf_metadata("llama"), 0).file())).weights);
    check_refused(read(shard(Gguf(), 1).file()), "not the first shard");
    check_refused(load_gguf(folder.write("renamed.gguf", shard(Gguf(), 1).file())), "is not named");
}

TEST_CASE("GGUF: part of a model is not taken for the whole") {
    Gguf gguf = gguf_metadata("llama");
    const ModelFile file = must(read(add_gguf_layer(gguf, 1).header()));
    CHECK_FALSE(file.weights);
    CHECK(file.stored == Bytes{1024 + 2 * 256 * 896});
}

TEST_CASE("GGUF: a projector's tensors") {
    const TemporaryFolder folder;
    CHECK(must(load_projector_bytes(
              folder.write("mmproj.gguf", Gguf("clip").matrix("v.blk.0.attn_q", 64, 64).file()))) == 8_KiB);
    check_refused(load_projector_bytes(folder.write("model.gguf", small_gguf().file())), "not a multimodal projector");
}

TEST_CASE("GGUF: an engine's own metadata can be handed over") {
    struct Parsed : GgufMetadata {
        std::map<std::string, std::int64_t> numbers{{"llama.block_count", 32},
                                                    {"llama.embedding_length", 4096},
                                                    {"llama.attention.head_count", 32},
                                                    {"llama.attention.head_count_kv", 8}};
        bool contains(const std::string& key) const override { return numbers.count(key) != 0; }
        std::optional<std::string> text(const std::string& key) const override {
            return key == "general.architecture" ? "llama" : "";
        }
        std::optional<std::uint64_t> array_length(const std::string& /*key*/) const override { return std::nullopt; }
        std::optional<std::int64_t> integer(const std::string& key, std::uint32_t /*index*/) const override {
            return numbers.at(key);
        }
    };
    CHECK(must(cache_layout(must(model_from_gguf(Parsed{})).model)).bytes(Tokens{8192}) == 1_GiB);
}

TEST_CASE("GGUF: bad input is refused by place and cause") {
    const auto counts = [](std::uint64_t tensors, std::uint64_t keys) {
        return "GGUF" + little_endian<std::uint32_t>(3) + little_endian(tensors) + little_endian(keys);
    };
    std::string nested;
    for (int i = 0; i < 12; ++i) nested += little_endian<std::uint32_t>(9) + little_endian<std::uint64_t>(1);
    const std::pair<std::string, const char*> cases[] = {
        {small_gguf().header(0x03000000), "big-endian"},
        {small_gguf().header(1), "version 1"},
        {counts(1ULL << 60U, 0), "past the limit of 2000000"},
        {counts(1000, 0), "truncated"},
        {small_gguf().tensor("x", {32}, 99, 0).header(), "unknown tensor type 99"},
        {small_gguf().tensor("x", {33}, 8, 0).header(), "does not divide"},
        {small_gguf().tensor("x", {1ULL << 40U, 1ULL << 40U}, 0, 0).header(), "too large"},
        {small_gguf().tensor("x", {1, 1, 1, 1, 1}, 0, 0).header(), "more than 4 dimensions"},
        {small_gguf().tensor("x", {64}, 0, 32).tensor("y", {8}, 0, 32).header(), "does not begin where"},
        {small_gguf().raw("x", 13, "").header(), "unknown value type 13"},
        {small_gguf().raw("x", 9, nested).header(), "nested"},
        {small_gguf().number(".block_count", 2).header(), "given twice"},
        {small_gguf().number("general.alignment", 0).header(), "power of two"},
        {small_gguf().text("general.type", "adapter").header(), "LoRA"},
        {small_gguf().numbers(".attention.key_length", {1, 2, 3}).header(),
         "llama.attention.key_length has 3 entries for 2 layers"},
        {gguf_metadata("kokoro").header(), "'kokoro'"},
        {gguf_metadata("llama", 513).header(), "llama.block_count must be"},
        {Gguf("llama").header(), "llama.block_count is missing"},
        {Gguf("clip").header(), "mmproj"}};
    for (const auto& [bytes, words] : cases) check_refused(read(bytes), words);
    check_refused(read_as_stream(Gguf("llama").raw("x", 8, little_endian(std::uint64_t{1} << 40U)).header()),
                  "256 MiB");
}

// ik_llama.cpp publishes IQ4_K as 4.5 bits a weight, IQ2_KL as 2.6875 and IQ4_KT as 4, before their rows' scales.
TEST_CASE("GGUF: a draft head reads a hidden state from each of its target's listed layers") {
    Gguf head = gguf_metadata("eagle3", 1);
    head.numbers(".target_layers", {2, 16, 29}).number(".target_hidden_size", 4096).words("tokenizer.ggml.tokens", 77);
    const ModelFile file = must(read(head.header()));
    CHECK(file.model.feature_width == 3 * 4096);
    CHECK(file.model.vocab == 77);
}

TEST_CASE("GGUF: an F8_E4M3 tensor takes a byte for each element") {
    const Bytes without = must(read(small_gguf().file())).weights->stored();
    CHECK(must(read(small_gguf().tensor("x.weight", {32, 3}, 43, 96).file())).weights->stored() == without + Bytes{96});
}

TEST_CASE("GGUF: ik_llama.cpp's tensor types") {
    constexpr std::uint64_t rows = 16;
    constexpr std::uint64_t iq4_k = rows * 1024 * 9 / 16;
    constexpr std::uint64_t iq2_kl = rows * (1024 * 43 / 128 + 2);
    constexpr std::uint64_t iq4_kt = rows * (1024 / 2 + 4);
    Gguf gguf = gguf_metadata("llama", 1);
    gguf.tensor("blk.0.ffn_up.weight", {1024, rows}, 157, iq2_kl)
        .tensor("blk.0.ffn_gate.weight", {1024, rows}, 155, iq4_kt);
    const ModelFile file = must(read(gguf.tensor("blk.0.ffn_down.weight", {1024, rows}, 139, iq4_k).file()));
    CHECK(stored(file) == Bytes{iq4_k + iq2_kl + iq4_kt});
    CHECK(file.format == "GGUF, mostly iq4_k");
    CHECK(file.weight_notes.at(0).find("ik_llama.cpp") != std::string::npos);
}

TEST_CASE("each GGUF architecture names a family that has a config or that llama.cpp runs") {
    for (const detail::GgufArchitecture& architecture : detail::gguf_architectures::all) {
        ModelInfo model;
        model.family = architecture.family;
        const bool runs = *llama_cpp::detail::family_of(model).name != '\0';
        CHECK_MESSAGE((runs || detail::find_family(model.family) != nullptr), std::string(architecture.name));
    }
}
