// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/** The JMH profiler behind {@code -prof heapsampler}. */
@NullMarked
package org.heapsampler.jmh;

import org.jspecify.annotations.NullMarked;
