// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.util.ArrayList;
import java.util.List;

/** The garbage collectors, and the options that set each one up for a measurement. */
enum Collector {
  SERIAL("Serial", "-XX:+UseSerialGC"),
  PARALLEL("Parallel", "-XX:+UseParallelGC"),
  G1("G1", "-XX:+UseG1GC"),
  Z("ZGC", "-XX:+UseZGC"),
  SHENANDOAH("Shenandoah", "-XX:+UseShenandoahGC"),
  GENERATIONAL_SHENANDOAH(
      "generational Shenandoah", "-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational");

  private final String title;
  private final String selection;

  Collector(String title, String selection) {
    this.title = title;
    this.selection = selection;
  }

  /** Returns the options for a heap of a fixed size, followed by {@code more}. */
  List<String> options(int heapMebibytes, String... more) {
    List<String> options = new ArrayList<>(List.of(selection.split(" ", -1)));
    options.add("-XX:+UnlockExperimentalVMOptions");
    options.add("-Xms" + heapMebibytes + "m");
    options.add("-Xmx" + heapMebibytes + "m");
    options.addAll(List.of(more));
    return options;
  }

  /** As {@link #options}, but no collection starts by itself until half the heap is in use. */
  List<String> quietOptions(int heapMebibytes, String... more) {
    List<String> options = options(heapMebibytes, more);
    options.add("-XX:MetaspaceSize=256m");
    options.addAll(
        switch (this) {
          case SERIAL, PARALLEL, G1 -> List.of("-Xmn" + heapMebibytes / 4 * 3 + "m");
          case Z -> List.of("-XX:+ZCollectionIntervalOnly");
          case SHENANDOAH, GENERATIONAL_SHENANDOAH ->
              List.of("-XX:ShenandoahLearningSteps=0", "-XX:ShenandoahMinFreeThreshold=1");
        });
    return options;
  }

  @Override
  public String toString() {
    return title;
  }
}
