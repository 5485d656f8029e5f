// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.lang.reflect.Array;

/**
 * Arrays of one type and size. Each site whose total is checked has a kind of its own, since every
 * profiler can tell samples apart by class or by size.
 *
 * @param bytes the size with the header; a multiple of 8
 */
public record ArrayKind(Class<?> element, int elementBytes, int bytes) {
  private static final int HEADER_BYTES = 16;

  public Object allocate() {
    return Array.newInstance(element, (bytes - HEADER_BYTES) / elementBytes);
  }

  /** Such as {@code short[]}. */
  String className() {
    return element.arrayType().getTypeName();
  }

  /** The bytes that one sample stands for, if distances between samples are exponential. */
  double bytesPerSample(int rate) {
    return bytes / -Math.expm1(-(double) bytes / rate);
  }
}
