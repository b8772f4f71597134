// kvsize: the memory of a language model's cache, state and weights, and what fits.
// This is all of it that needs no heap, exceptions, RTTI, I/O or dependency.
#pragma once

#include "kvsize/catalog/models.hpp"
#include "kvsize/engines/generic/engine.hpp"
#include "kvsize/engines/llama_cpp/engine.hpp"
#include "kvsize/engines/transformers/engine.hpp"
#include "kvsize/engines/vllm/engine.hpp"
#include "kvsize/hardware/gpus.hpp"
#include "kvsize/memory/cache_arena.hpp"
#include "kvsize/memory/page_pool.hpp"
#include "kvsize/memory/static_queries.hpp"
#include "kvsize/model/decoder_shape.hpp"
#include "kvsize/plan/ask.hpp"
#include "kvsize/size_text.hpp"
#include "kvsize/v0_2.hpp"

#undef KVSIZE_HOST_DEVICE
