// Widely served models, as type aliases: one that is not used costs nothing to compile. Each is the Instruct model.
#pragma once

#include "kvsize/catalog/deepseek.hpp"
#include "kvsize/catalog/gemma.hpp"
#include "kvsize/catalog/glm.hpp"
#include "kvsize/catalog/gpt_oss.hpp"
#include "kvsize/catalog/granite.hpp"
#include "kvsize/catalog/ling.hpp"
#include "kvsize/catalog/llama.hpp"
#include "kvsize/catalog/mimo.hpp"
#include "kvsize/catalog/minimax.hpp"
#include "kvsize/catalog/mistral.hpp"
#include "kvsize/catalog/muse.hpp"
#include "kvsize/catalog/nemotron.hpp"
#include "kvsize/catalog/phi.hpp"
#include "kvsize/catalog/qwen.hpp"
#include "kvsize/catalog/qwen_vl.hpp"
#include "kvsize/catalog/step.hpp"
