// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Profile;

/** Notices a process that grows while its heap does not, which no allocation site can explain. */
final class ResidentGrowth {
  private static final long LEAST_BYTES = 32 << 20;

  private ResidentGrowth() {}

  static Optional<String> describe(List<Profile> series) {
    Profile first = series.get(0);
    Profile last = series.get(series.size() - 1);
    long before = first.numericComment("resident_size").orElse(0);
    long after = last.numericComment("resident_size").orElse(0);
    long committed = last.numericComment("heap_committed").orElse(0);
    long expansion = Math.max(0, committed - first.numericComment("heap_committed").orElse(0));
    long unexplained = after - before - expansion;
    long heapGrowth = last.total(INUSE_SPACE) - first.total(INUSE_SPACE);
    if (before <= 0
        || unexplained < Math.max(LEAST_BYTES, before / 10)
        || heapGrowth > unexplained / 10) {
      return Optional.empty();
    }
    String note =
        "Resident memory grew from %s to %s, but the objects in the Java heap did not grow with it."
                .formatted(Units.bytes(before), Units.bytes(after))
            + " Look outside the heap: direct buffers, threads, metaspace or native code"
            + " (-XX:NativeMemoryTracking=summary, then `jcmd PID VM.native_memory`).";
    if (unexplained <= committed) {
      note +=
          " It may also be the heap's %s being touched for the first time."
              .formatted(Units.bytes(committed));
    }
    return Optional.of(note);
  }
}
