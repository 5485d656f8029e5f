// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * Controls recordings in this JVM or another, and gives their profiles as Java objects.
 *
 * <p>{@link HeapSampler} starts a {@link Recording}, whose commands go to the JVM through JMX or
 * the attach socket. What comes back is a pprof file. {@link Profile} reads one whole, {@link
 * ProfileScanner} reads it a {@link Row} at a time, {@link ProfileStream} reads it in a fixed
 * amount of heap, and {@link ProfileWriter} writes one. These classes give a heap profile's meaning
 * to what the codec in {@code org.heapsampler.pprof} reads. Neither they nor the codec use the
 * classes that control a JVM.
 */
@NullMarked
package org.heapsampler.api;

import org.jspecify.annotations.NullMarked;
