// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** The benchmark harness and its sections. Each section starts the JVMs that it measures. */
@NullMarked
package org.heapsampler.bench;

import org.jspecify.annotations.NullMarked;
