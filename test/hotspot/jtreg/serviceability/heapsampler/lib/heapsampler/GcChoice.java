// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.List;
import java.util.stream.Stream;

/** The collectors, and the options that choose them. */
public enum GcChoice {
  G1("-XX:+UseG1GC"),
  PARALLEL("-XX:+UseParallelGC"),
  SERIAL("-XX:+UseSerialGC"),
  Z("-XX:+UseZGC"),
  SHENANDOAH("-XX:+UseShenandoahGC"),
  GENERATIONAL_SHENANDOAH("-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational"),
  EPSILON("-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC");

  private final String options;

  GcChoice(String options) {
    this.options = options;
  }

  /** Those that free memory. */
  public static List<GcChoice> freeing() {
    return Stream.of(values()).filter(collector -> collector != EPSILON).toList();
  }

  public List<String> options() {
    return List.of(options.split(" "));
  }
}
