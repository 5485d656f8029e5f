// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** The programs that are profiled. */
@NullMarked
package org.heapsampler.bench.workloads;

import org.jspecify.annotations.NullMarked;
