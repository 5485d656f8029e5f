// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.heapsampler.api.Row;

/** Counts the threads and the class loaders that some branches of a census pass through. */
final class Crowds {
  /** One way to count threads or loaders, such as by one of their fields. */
  private record Sign(boolean isThread, String name) {}

  private record Sighting(String root, CensusPaths.Link link) {}

  private final Map<Sign, Long> counts = new HashMap<>();
  private final Set<Sighting> seen = new HashSet<>();

  /** One thread may be the root of several paths, one for each of its frames. */
  private final Map<String, Long> rootThreadsByName = new HashMap<>();

  void add(CensusPaths.Branch branch) {
    HeapPath path = branch.path();
    if (path.isOtherRoots()) {
      return;
    }
    for (int i = 0; i < path.length(); i++) {
      String name = path.elements().get(i);
      boolean isThread =
          path.isThreadLocal(i)
              || name.startsWith("java.lang.Thread.")
              || name.startsWith("java.lang.VirtualThread.");
      if ((path.isThread(i) || isThread || name.startsWith("java.lang.ClassLoader."))
          && seen.add(new Sighting(path.elements().get(0), branch.links().get(i)))) {
        if (path.isThread(i)) {
          rootThreadsByName.merge(
              name.substring(0, name.lastIndexOf('"') + 1), branch.threads(), Math::max);
        } else {
          counts.merge(new Sign(isThread, name), path.objectsAt(i), Long::sum);
        }
      }
    }
    // Where the census has merged their fields, the objects themselves are still counted.
    for (Row row : branch.rows()) {
      String name = Rows.className(row);
      boolean isThread = name.equals("java.lang.Thread") || name.equals("java.lang.VirtualThread");
      if (isThread || name.endsWith("ClassLoader")) {
        counts.merge(new Sign(isThread, ""), row.value(INUSE_OBJECTS), Long::sum);
      }
    }
  }

  /** Returns 0 for one thread, and for the few that much of any heap refers to. */
  long threads() {
    long rootThreads = rootThreadsByName.values().stream().mapToLong(Long::longValue).sum();
    return Math.max(rootThreads > 1 ? rootThreads : 0, most(true));
  }

  long classLoaders() {
    return most(false);
  }

  private long most(boolean ofThreads) {
    long most = 0;
    for (Map.Entry<Sign, Long> count : counts.entrySet()) {
      if (count.getKey().isThread == ofThreads && count.getValue() >= Owners.MANY) {
        most = Math.max(most, count.getValue());
      }
    }
    return most;
  }
}
