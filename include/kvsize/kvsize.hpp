// kvsize: the memory of a language model's cache, state and weights, and what fits.
// This is all of it that needs no heap, exceptions, RTTI, I/O or dependency.
#pragma once

#include "kvsize/catalog/models.hpp"
#include "kvsize/core.hpp"
#include "kvsize/engines/generic/engine.hpp"
#include "kvsize/engines/llama_cpp/engine.hpp"
#include "kvsize/engines/sglang/engine.hpp"
#include "kvsize/engines/transformers/engine.hpp"
#include "kvsize/engines/vllm/engine.hpp"
#include "kvsize/hardware/gpus.hpp"
#include "kvsize/plan/ask.hpp"
