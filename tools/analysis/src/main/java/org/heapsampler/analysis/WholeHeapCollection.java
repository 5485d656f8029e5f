// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import org.heapsampler.api.Profile;

/** How a JVM's collector examines the whole heap when a dump asks it to. */
public enum WholeHeapCollection {
  /** Mostly while the program runs. */
  CONCURRENT,
  /** In one pause. */
  PAUSE,
  /** Not at all, or the profile does not say. */
  UNKNOWN;

  /** Returns the way of the JVM that wrote this profile. */
  public static WholeHeapCollection of(Profile profile) {
    return switch (profile.comment("collector").orElse("")) {
      case "G1", "ZGC", "Shenandoah" -> CONCURRENT;
      case "Serial", "Parallel" -> PAUSE;
      default -> UNKNOWN;
    };
  }
}
