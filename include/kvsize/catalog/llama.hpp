// Llama.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char llama[] = "llama";
inline constexpr char llama4[] = "llama4";
}  // namespace family

namespace models {

// clang-format off
using Llama2_7B = Architecture<Hidden{4096}, Vocab{32000}, Tokens{4096},
    Layers<32, Mha<QueryHeads{32}, HeadDim{128}>, GatedMlp<Width{11008}>>,
    With<family::llama>>;

using Llama2_13B = Architecture<Hidden{5120}, Vocab{32000}, Tokens{4096},
    Layers<40, Mha<QueryHeads{40}, HeadDim{128}>, GatedMlp<Width{13824}>>,
    With<family::llama>>;

using Llama3_1_8B = Architecture<Hidden{4096}, Vocab{128256}, Tokens{131072},
    Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{14336}>>,
    With<family::llama>>;

using Llama3_1_70B = Architecture<Hidden{8192}, Vocab{128256}, Tokens{131072},
    Layers<80, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{28672}>>,
    With<family::llama>>;

using Llama3_1_405B = Architecture<Hidden{16384}, Vocab{128256}, Tokens{131072},
    Layers<126, Gqa<QueryHeads{128}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{53248}>>,
    With<family::llama>>;

using Llama3_2_1B = Architecture<Hidden{2048}, Vocab{128256}, Tokens{131072},
    Layers<16, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{64}>, GatedMlp<Width{8192}>>,
    With<family::llama, Trait::tied_embeddings>>;

using Llama3_2_3B = Architecture<Hidden{3072}, Vocab{128256}, Tokens{131072},
    Layers<28, Gqa<QueryHeads{24}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{8192}>>,
    With<family::llama, Trait::tied_embeddings>>;

using Llama3_3_70B = Architecture<Hidden{8192}, Vocab{128256}, Tokens{131072},
    Layers<80, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{28672}>>,
    With<family::llama>>;

using Llama4Scout = Architecture<Hidden{5120}, Vocab{202048}, Tokens{10485760},
    Repeat<12,
        Layers<3, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, Chunked<Tokens{8192}>,
            Moe<Experts{16}, Active{1}, Width{8192}, SharedWidth{8192}>>,
        Layers<1, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>,
            Moe<Experts{16}, Active{1}, Width{8192}, SharedWidth{8192}>>>,
    VisionTower<Hidden{1408},
        Layers<34, Mha<QueryHeads{16}, HeadDim{88}>, Mlp<Width{5632}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{62464768}>,
    With<family::llama4>>;

using Llama4Maverick = Architecture<Hidden{5120}, Vocab{202048}, Tokens{1048576},
    Repeat<12,
        Layers<1, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, Chunked<Tokens{8192}>, GatedMlp<Width{16384}>>,
        Layers<1, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, Chunked<Tokens{8192}>,
            Moe<Experts{128}, Active{1}, Width{8192}, SharedWidth{8192}>>,
        Layers<1, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, Chunked<Tokens{8192}>, GatedMlp<Width{16384}>>,
        Layers<1, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>,
            Moe<Experts{128}, Active{1}, Width{8192}, SharedWidth{8192}>>>,
    VisionTower<Hidden{1408},
        Layers<34, Mha<QueryHeads{16}, HeadDim{88}>, Mlp<Width{5632}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{62464768}>,
    With<family::llama4>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
