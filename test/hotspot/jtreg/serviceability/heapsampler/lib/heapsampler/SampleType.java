// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.Locale;

/** The sample types of a profile, in the order of a row's values. */
public enum SampleType {
  ALLOC_OBJECTS,
  ALLOC_SPACE,
  INUSE_OBJECTS,
  INUSE_SPACE,
  REACHABLE_SPACE,
  RECENT_SPACE,
  SURVIVED_SPACE,
  PEAK_SPACE;

  public String pprofName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String unit() {
    return name().endsWith("_OBJECTS") ? "count" : "bytes";
  }
}
