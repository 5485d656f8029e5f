// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** Instruments for the JVM under measurement. */
@NullMarked
package org.heapsampler.bench.probe;

import org.jspecify.annotations.NullMarked;
