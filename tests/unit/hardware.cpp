// Cards, and their names.
#include <kvsize/names/gpus.hpp>

#include "support/checks.hpp"

using namespace support;

namespace {

std::string meant_by(const char* name) {
    std::string names;
    for (const Gpu& gpu : gpus_named(name)) names += (names.empty() ? "" : " or ") + std::string(gpu.name);
    return names;
}

bool within_a_mebibyte(Bytes a, Bytes b) { return (a - b) + (b - a) <= 1_MiB; }

}  // namespace

TEST_CASE("a card is found by the name that its driver prints") {
    const std::pair<const char*, const char*> cases[] = {
        {"NVIDIA GeForce RTX 3060", "rtx-3060"},
        {"NVIDIA GeForce RTX 3060 Laptop GPU", "rtx-3060-laptop"},
        {"NVIDIA GeForce RTX 4070 Ti SUPER", "rtx-4070-ti-super"},
        {"NVIDIA H100 80GB HBM3", "h100"},
        {"NVIDIA H100 PCIe", "h100-pcie"},
        {"NVIDIA A100-SXM4-40GB", "a100-40gb"},
        {"NVIDIA A100 80GB PCIe", "a100"},
        {"NVIDIA GH200 480GB", "gh200"},
        {"Tesla V100-SXM2-32GB", "v100-32gb"},
        {"NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", "rtx-pro-6000"},
        {"NVIDIA RTX 6000 Ada Generation", "rtx-6000-ada"},
        {"AMD Radeon RX 7900 XTX", "rx-7900-xtx"},
        {"AMD Radeon AI PRO R9700", "r9700"},
        {"AMD Instinct MI300X", "mi300x"},
        {"Radeon 8060S Graphics", "strix-halo"},
        {"Intel(R) Arc(TM) A770 Graphics", "arc-a770"},
        {"3090", "rtx-3090"},
        {"a6000", "rtx-a6000"},
        {"3060 12GB", "rtx-3060"},
        {"5060ti-16gb", "rtx-5060-ti-16gb"},
        {"NVIDIA GeForce RTX 5060 Ti", "rtx-5060-ti-16gb or rtx-5060-ti-8gb"},
        {"rtx-4090-48gb", ""},
        {"4090-99999999999999999999999gb", ""},
        {"NVIDIA", ""}};
    for (const auto& [name, card] : cases) CHECK(meant_by(name) == std::string(card));
}

TEST_CASE("every card has a name of its own, and some memory free") {
    for (const Named<Gpu>& entry : gpu_names) {
        CHECK(meant_by(entry.name) == std::string(entry.name));
        CHECK(entry.value.free_when_idle() > divide_up(entry.value.memory * 5, 6));
    }
}

TEST_CASE("only a plausible slip gets a suggestion") {
    CHECK(std::string(suggest_name(gpu_names, "h101")) == "h100");
    CHECK(std::string(suggest_name(gpu_names, "rtz-4090")) == "rtx-4090");
    CHECK(suggest_name(gpu_names, "rtx-5040") == nullptr);
    CHECK(suggest_name(gpu_names, "rtx-6090") == nullptr);
}

TEST_CASE("a Mac's GPU has the working set that llama.cpp logs there") {
    CHECK(within_a_mebibyte(mac(16_GiB).memory, 12'124_MiB));
    CHECK(within_a_mebibyte(mac(48_GiB).memory, 38'338_MiB));
    CHECK(within_a_mebibyte(mac(64_GiB).memory, 53'084_MiB));
    CHECK(within_a_mebibyte(mac(128_GiB).memory, 110'100_MiB));
}

TEST_CASE("the rule for a card's total is close to the totals that are logged") {
    for (const auto& [sold_as, gpu] : {std::pair{24_GiB, gpus::rtx_3090}, std::pair{24_GiB, gpus::rtx_4090},
                                       std::pair{32_GiB, gpus::rtx_5090}, std::pair{80_GiB, gpus::a100}}) {
        const Bytes derived = card_sold_as(sold_as).memory;
        CHECK((derived - gpu.memory) + (gpu.memory - derived) < 64_MiB);
    }
}
