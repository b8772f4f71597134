// Every family and wrapper, by name.
#pragma once

#include <string_view>

#include "kvsize/io/config/families/ai21.hpp"
#include "kvsize/io/config/families/allenai.hpp"
#include "kvsize/io/config/families/arcee.hpp"
#include "kvsize/io/config/families/baidu.hpp"
#include "kvsize/io/config/families/bert.hpp"
#include "kvsize/io/config/families/cohere.hpp"
#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/eleutherai.hpp"
#include "kvsize/io/config/families/encoder_decoders.hpp"
#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/families/hugging_face.hpp"
#include "kvsize/io/config/families/ibm.hpp"
#include "kvsize/io/config/families/inclusion.hpp"
#include "kvsize/io/config/families/internlm.hpp"
#include "kvsize/io/config/families/lg.hpp"
#include "kvsize/io/config/families/liquid.hpp"
#include "kvsize/io/config/families/llava.hpp"
#include "kvsize/io/config/families/looped.hpp"
#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/families/microsoft.hpp"
#include "kvsize/io/config/families/minimax.hpp"
#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/families/moonshot.hpp"
#include "kvsize/io/config/families/muse.hpp"
#include "kvsize/io/config/families/nvidia.hpp"
#include "kvsize/io/config/families/openai.hpp"
#include "kvsize/io/config/families/openbmb.hpp"
#include "kvsize/io/config/families/other_mixtures.hpp"
#include "kvsize/io/config/families/others.hpp"
#include "kvsize/io/config/families/own_code.hpp"
#include "kvsize/io/config/families/qwen.hpp"
#include "kvsize/io/config/families/qwen_towers.hpp"
#include "kvsize/io/config/families/rednote.hpp"
#include "kvsize/io/config/families/sarvam.hpp"
#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/families/stepfun.hpp"
#include "kvsize/io/config/families/tencent.hpp"
#include "kvsize/io/config/families/thinking_machines.hpp"
#include "kvsize/io/config/families/tii.hpp"
#include "kvsize/io/config/families/xiaomi.hpp"
#include "kvsize/io/config/families/zai.hpp"
#include "kvsize/io/config/families/zyphra.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

namespace makers {

inline constexpr Maker all[] = {ai21::maker,
                                allenai::maker,
                                arcee::maker,
                                baidu::maker,
                                bert::maker,
                                cohere::maker,
                                deepseek::maker,
                                eleutherai::maker,
                                encoder_decoders::maker,
                                google::maker,
                                hugging_face::maker,
                                ibm::maker,
                                inclusion::maker,
                                internlm::maker,
                                lg::maker,
                                liquid::maker,
                                llava::maker,
                                looped::maker,
                                meta::maker,
                                microsoft::maker,
                                minimax::maker,
                                mistral::maker,
                                moonshot::maker,
                                muse::maker,
                                nvidia::maker,
                                openai::maker,
                                openbmb::maker,
                                other_mixtures::maker,
                                others::maker,
                                own_code::maker,
                                qwen::maker,
                                qwen_towers::maker,
                                rednote::maker,
                                sarvam::maker,
                                state_spaces::maker,
                                stepfun::maker,
                                tencent::maker,
                                thinking_machines::maker,
                                tii::maker,
                                xiaomi::maker,
                                zai::maker,
                                zyphra::maker};

// What a wrapper that takes any parts can name in its vision_config.
inline constexpr VisionEncoder interchangeable_encoders[] = {google::siglip(), mistral::pixtral(), openai::clip()};

template <class Row>
const Row* find(Rows<Row> Maker::*table, std::string_view name, const char* Row::*label = &Row::name) {
    for (const Maker& maker : all) {
        for (const Row& row : maker.*table) {
            if (row.*label == name) return &row;
        }
    }
    return nullptr;
}

}  // namespace makers

inline const Family* find_family(std::string_view model_type) {
    for (const std::string_view suffix : {"_text", "_text_model"}) {
        if (ends_with(model_type, suffix)) model_type.remove_suffix(suffix.size());
    }
    if (const Family* family = makers::find(&makers::Maker::families, model_type)) return family;
    return model_type.empty() ? nullptr : makers::find(&makers::Maker::families, model_type, &Family::other_name);
}

// Two where a checkpoint's "layers.N" is a block that holds a pair of the model's layers.
inline std::uint32_t layers_in_block(std::string_view model_type) {
    const Family* family = find_family(model_type);
    return family != nullptr ? family->layers.per_block : 1;
}

inline const Wrapper* find_wrapper(std::string_view model_type) {
    return makers::find(&makers::Maker::wrappers, model_type);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
