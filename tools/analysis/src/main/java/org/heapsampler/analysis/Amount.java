// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.NATIVE_SPACE;

import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * An exact part of a census.
 *
 * @param bytes in the Java heap
 * @param nativeBytes outside the heap, owned by direct buffers
 */
public record Amount(long bytes, long objects, long nativeBytes) {
  static final Amount NONE = new Amount(0, 0, 0);

  static Amount of(Row row) {
    return new Amount(row.value(INUSE_SPACE), row.value(INUSE_OBJECTS), row.value(NATIVE_SPACE));
  }

  static Amount of(Profile census) {
    return census.rows().stream().map(Amount::of).reduce(NONE, Amount::plus);
  }

  /** Returns the bytes inside and outside the heap together, by which holders are ranked. */
  public long memory() {
    return bytes + nativeBytes;
  }

  Amount plus(Amount other) {
    return new Amount(
        bytes + other.bytes, objects + other.objects, nativeBytes + other.nativeBytes);
  }
}
