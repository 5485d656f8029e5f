// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** The sampler and its peers behind one interface. */
@NullMarked
package org.heapsampler.bench.profilers;

import org.jspecify.annotations.NullMarked;
