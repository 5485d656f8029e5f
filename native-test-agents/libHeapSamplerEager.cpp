// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// make/test-agents.mk links this so that it calls straight through a read-only table of imports.

#include "heapSamplerAllocating.hpp"
