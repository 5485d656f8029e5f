// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.File;
import java.io.IOException;
import java.util.List;
import shark.CloseableHeapGraph;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.internal.ObjectDominators;

/** Prints the objects of a heap dump that retain the most, as LeakCanary's Shark finds them. */
final class SharkAnalysis {
  private SharkAnalysis() {}

  /** Takes the file, and the least bytes that an object must retain to be printed. */
  public static void main(String[] arguments) throws IOException {
    try (CloseableHeapGraph graph =
        HprofHeapGraph.Companion.openHeapGraph(
            new File(arguments[0]), null, HprofIndex.Companion.defaultIndexedGcRootTags())) {
      System.out.println(
          new ObjectDominators()
              .renderDominatorTree(graph, List.of(), Integer.parseInt(arguments[1]), null, false));
    }
  }
}
