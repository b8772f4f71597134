// Every catalogue model against what transformers builds from its config.json, less any tower that is not modelled.
#include <kvsize/kvsize.hpp>

using namespace kvsize;
using namespace kvsize::models;

namespace {

template <class Model>
constexpr bool matches(std::uint64_t text_parameters, std::uint64_t with_towers, std::uint64_t cache_at_8k) {
    constexpr ParameterCount count = count_parameters<Model>();
    static_assert(weight_bytes<Model, F32>() >= Bytes{4} * count.total);
    return count.text == text_parameters && count.total == with_towers &&
           cache_bytes<Model>(Tokens{8192}) == Bytes{cache_at_8k};
}

}  // namespace

// clang-format off
//                                          language model          with towers     cache at 8K
static_assert(matches<Llama2_7B>(                6'738'415'616,       6'738'415'616,  4'294'967'296));
static_assert(matches<Llama2_13B>(              13'015'864'320,      13'015'864'320,  6'710'886'400));
static_assert(matches<Llama3_1_8B>(              8'030'261'248,       8'030'261'248,  1'073'741'824));
static_assert(matches<Llama3_1_70B>(            70'553'706'496,      70'553'706'496,  2'684'354'560));
static_assert(matches<Llama3_1_405B>(          405'853'388'800,     405'853'388'800,  4'227'858'432));
static_assert(matches<Llama3_2_1B>(              1'235'814'400,       1'235'814'400,    268'435'456));
static_assert(matches<Llama3_2_3B>(              3'212'749'824,       3'212'749'824,    939'524'096));
static_assert(matches<Llama3_3_70B>(            70'553'706'496,      70'553'706'496,  2'684'354'560));
static_assert(matches<Llama4Scout>(            107'769'861'120,     108'641'793'536,  1'610'612'736));
static_assert(matches<Llama4Maverick>(         400'711'848'960,     401'583'781'376,  1'610'612'736));
static_assert(matches<Qwen2_5_0_5B>(               494'032'768,         494'032'768,    100'663'296));
static_assert(matches<Qwen2_5_3B>(               3'085'938'688,       3'085'938'688,    301'989'888));
static_assert(matches<Qwen2_5_7B>(               7'615'616'512,       7'615'616'512,    469'762'048));
static_assert(matches<Qwen2_5_32B>(             32'763'876'352,      32'763'876'352,  2'147'483'648));
static_assert(matches<Qwen2_5_72B>(             72'706'203'648,      72'706'203'648,  2'684'354'560));
static_assert(matches<Qwen3_0_6B>(                 596'049'920,         596'049'920,    939'524'096));
static_assert(matches<Qwen3_4B_2507>(            4'022'468'096,       4'022'468'096,  1'207'959'552));
static_assert(matches<Qwen3_8B>(                 8'190'735'360,       8'190'735'360,  1'207'959'552));
static_assert(matches<Qwen3_14B>(               14'768'307'200,      14'768'307'200,  1'342'177'280));
static_assert(matches<Qwen3_32B>(               32'762'123'264,      32'762'123'264,  2'147'483'648));
static_assert(matches<Qwen3_30B_A3B>(           30'532'122'624,      30'532'122'624,    805'306'368));
static_assert(matches<Qwen3_235B_A22B>(        235'093'634'560,     235'093'634'560,  1'577'058'304));
static_assert(matches<Qwen3Coder480B>(         480'154'875'392,     480'154'875'392,  2'080'374'784));
static_assert(matches<Qwen3Next80B>(            79'674'391'296,      79'674'391'296,    278'593'536));
static_assert(matches<Qwen3_5_9B>(               8'953'803'264,       9'409'813'744,    319'946'752));
static_assert(matches<Qwen3_5_27B>(             26'895'998'464,      27'356'728'560,    690'814'976));
static_assert(matches<Qwen3_5_35B_A3B>(         34'660'610'688,      35'107'181'936,    232'161'280));
static_assert(matches<Qwen3_5_122B_A10B>(      122'111'526'912,     122'562'817'776,    354'975'744));
static_assert(matches<Qwen3_5_397B_A17B>(      396'346'350'336,     396'802'360'816,    443'719'680));
static_assert(matches<Qwen3_6_27B>(             26'895'998'464,      27'356'728'560,    690'814'976));
static_assert(matches<Qwen3_8_27B>(             26'895'998'464,      27'356'728'560,    690'814'976));
static_assert(matches<Gemma2_9B>(                9'241'705'984,       9'241'705'984,  2'113'929'216));
static_assert(matches<Gemma2_27B>(              27'227'128'320,      27'227'128'320,  2'315'255'808));
static_assert(matches<Gemma3_1B>(                  999'885'952,         999'885'952,     45'088'768));
static_assert(matches<Gemma3_4B>(                3'880'263'168,       4'300'079'472,    289'406'976));
static_assert(matches<Gemma3_27B>(              27'009'346'304,      27'432'406'640,  1'107'296'256));
static_assert(matches<Gemma4_E4B>(               7'463'013'376,       7'941'100'832,    155'189'248));
static_assert(matches<Gemma4_26B_A4B>(          25'233'141'760,      25'805'933'872,    377'487'360));
static_assert(matches<Gemma4_31B>(              30'697'345'280,      31'273'086'512,  1'509'949'440));
static_assert(matches<Mistral7B_v0_1>(           7'241'732'096,       7'241'732'096,    536'870'912));
static_assert(matches<MistralNemo>(             12'247'782'400,      12'247'782'400,  1'342'177'280));
static_assert(matches<DevstralSmall>(           23'572'403'200,      23'572'403'200,  1'342'177'280));
static_assert(matches<Mixtral8x7B>(             46'702'792'704,      46'702'792'704,  1'073'741'824));
static_assert(matches<Mixtral8x22B>(           140'620'634'112,     140'620'634'112,  1'879'048'192));
static_assert(matches<GptOss20B>(               20'914'757'184,      20'914'757'184,    204'472'320));
static_assert(matches<GptOss120B>(             116'829'156'672,     116'829'156'672,    306'708'480));
static_assert(matches<DeepSeekV2Lite>(          15'706'484'224,      15'706'484'224,    254'803'968));
static_assert(matches<DeepSeekV3>(             671'026'404'352,     671'026'404'352,    575'668'224));
static_assert(matches<DeepSeekV3_2>(           671'877'929'216,     671'877'929'216,    703'594'496));
static_assert(matches<KimiK2>(               1'026'408'209'408,   1'026'408'209'408,    575'668'224));
static_assert(matches<Glm4_5Air>(              106'852'245'504,     106'852'245'504,  1'543'503'872));
static_assert(matches<Glm4_5>(                 352'797'814'784,     352'797'814'784,  3'087'007'744));
static_assert(matches<Glm4_7Flash>(             29'943'390'976,      29'943'390'976,    443'547'648));
static_assert(matches<Glm5>(                   743'911'199'232,     743'911'199'232,    899'678'208));
static_assert(matches<MiniMaxM2>(              228'689'748'992,     228'689'748'992,  2'080'374'784));
static_assert(matches<Phi3Mini4K>(               3'821'079'552,       3'821'079'552,    804'913'152));
static_assert(matches<Phi4>(                    14'659'507'200,      14'659'507'200,  1'677'721'600));
static_assert(matches<Granite4HSmall>(          32'207'337'984,      32'207'337'984,    287'037'440));
static_assert(matches<Qwen2_5_1_5B>(             1'543'714'304,       1'543'714'304,    234'881'024));
static_assert(matches<Qwen2_5_14B>(             14'770'033'664,      14'770'033'664,  1'610'612'736));
static_assert(matches<Qwen3_1_7B>(               1'720'574'976,       1'720'574'976,    939'524'096));
static_assert(matches<Qwen3_4B>(                 4'022'468'096,       4'022'468'096,  1'207'959'552));
static_assert(matches<Qwen3VL4B>(                4'022'468'096,       4'437'815'808,  1'207'959'552));
static_assert(matches<Qwen3VL8B>(                8'190'735'360,       8'767'123'696,  1'207'959'552));
static_assert(matches<Qwen3VL32B>(              32'762'123'264,      33'357'390'064,  2'147'483'648));
static_assert(matches<Qwen3VL30B_A3B>(          30'532'122'624,      31'070'754'032,    805'306'368));
static_assert(matches<Qwen3VL235B_A22B>(       235'093'634'560,     235'670'022'896,  1'577'058'304));
static_assert(matches<Qwen3_6_35B_A3B>(         34'660'610'688,      35'107'181'936,    232'161'280));
static_assert(matches<Gemma4_12B>(              11'907'350'272,      11'959'730'176,    469'762'048));
static_assert(matches<Glm4_6VFlash>(             9'400'279'040,      10'292'777'472,    335'544'320));
static_assert(matches<Glm5_3Flash>(            313'326'799'870,     313'890'426'878,    245'661'696));
static_assert(matches<Ling3Flash>(             124'414'191'072,     124'414'191'072,    142'041'088));
static_assert(matches<MuseGlimmer30B>(          27'854'780'928,      29'776'626'688,    190'840'832));
static_assert(matches<Nemotron3Nano>(           31'577'937'344,      31'577'937'344,     99'414'016));
static_assert(matches<Nemotron3Super>(         120'668'687'360,     120'668'687'360,    237'338'624));
static_assert(matches<MiMoV2Flash>(           308'778'768'832,     308'778'768'832,    214'302'720));
static_assert(matches<Step3_7Flash>(          196'956'118'272,     198'937'133'056,    471'859'200));
static_assert(matches<Qwen3Omni30B_A3B>(       30'532'646'912,      31'719'205'488,    805'306'368));
// From the published count, as in tests/support/published_configs.hpp.
static_assert(matches<DeepSeekV4_1Flash>(     748'494'654'064,     748'979'922'544,     31'457'328));
// clang-format on
