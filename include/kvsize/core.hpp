// The part of kvsize.hpp that an engine needs to size and lay out its own memory: models, caches, arenas, pools and
// weights. It leaves out the catalogue, the hardware and other engines' rules, and compiles in half the time.
#pragma once

#include "kvsize/memory/cache_arena.hpp"
#include "kvsize/memory/page_pool.hpp"
#include "kvsize/memory/static_queries.hpp"
#include "kvsize/model/decoder_shape.hpp"
#include "kvsize/size_text.hpp"
#include "kvsize/v0_2.hpp"

#undef KVSIZE_HOST_DEVICE
