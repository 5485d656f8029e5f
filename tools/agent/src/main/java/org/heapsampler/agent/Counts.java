// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.List;
import java.util.function.ToLongFunction;
import org.heapsampler.api.SampleType;

/** The four values of Go's heap profile. Alloy fails on a profile with more. */
record Counts(long allocObjects, long allocSpace, long inuseObjects, long inuseSpace) {
  static final Counts ZERO = new Counts(0, 0, 0, 0);
  static final List<SampleType> TYPES =
      List.of(
          SampleType.ALLOC_OBJECTS,
          SampleType.ALLOC_SPACE,
          SampleType.INUSE_OBJECTS,
          SampleType.INUSE_SPACE);

  static Counts of(ToLongFunction<SampleType> values) {
    return new Counts(
        values.applyAsLong(SampleType.ALLOC_OBJECTS),
        values.applyAsLong(SampleType.ALLOC_SPACE),
        values.applyAsLong(SampleType.INUSE_OBJECTS),
        values.applyAsLong(SampleType.INUSE_SPACE));
  }

  long value(SampleType type) {
    return switch (type) {
      case ALLOC_OBJECTS -> allocObjects;
      case ALLOC_SPACE -> allocSpace;
      case INUSE_OBJECTS -> inuseObjects;
      case INUSE_SPACE -> inuseSpace;
      default -> 0;
    };
  }

  Counts plus(Counts other) {
    return new Counts(
        allocObjects + other.allocObjects,
        allocSpace + other.allocSpace,
        inuseObjects + other.inuseObjects,
        inuseSpace + other.inuseSpace);
  }

  Counts minus(Counts other) {
    return new Counts(
        allocObjects - other.allocObjects,
        allocSpace - other.allocSpace,
        inuseObjects - other.inuseObjects,
        inuseSpace - other.inuseSpace);
  }

  Counts allocated() {
    return new Counts(allocObjects, allocSpace, 0, 0);
  }

  Counts inUse() {
    return new Counts(0, 0, inuseObjects, inuseSpace);
  }

  boolean isZero() {
    return (allocObjects | allocSpace | inuseObjects | inuseSpace) == 0;
  }
}
