// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// make/test-agents.mk links this so that the loader finds each function at its first call.

#include "heapSamplerAllocating.hpp"
