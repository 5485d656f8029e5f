// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The sample types of profiles. */
public enum SampleType {
  ALLOC_OBJECTS,
  ALLOC_SPACE,
  INUSE_OBJECTS,
  INUSE_SPACE,
  REACHABLE_SPACE,
  RECENT_SPACE,
  SURVIVED_SPACE,
  PEAK_SPACE,
  NATIVE_SPACE;

  /** Those of one kind of profile, in the order of a row's values. */
  public static List<SampleType> of(String event) {
    return switch (event) {
      case "census" -> List.of(NATIVE_SPACE, INUSE_OBJECTS, INUSE_SPACE);
      case "native" -> List.copyOf(EnumSet.range(ALLOC_OBJECTS, INUSE_SPACE));
      default -> List.copyOf(EnumSet.range(ALLOC_OBJECTS, PEAK_SPACE));
    };
  }

  public String pprofName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String unit() {
    return name().endsWith("_OBJECTS") ? "count" : "bytes";
  }
}
