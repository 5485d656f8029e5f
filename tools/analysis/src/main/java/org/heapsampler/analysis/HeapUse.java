// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;
import static org.heapsampler.api.SampleType.RECENT_SPACE;

import java.util.Comparator;
import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * How full the heap was at a checkpoint, and how much of it the recording explains.
 *
 * @param recorded the bytes in use that were allocated during the recording
 * @param older those from before it. Dead objects that are not yet freed may count, so it errs
 *     high.
 * @param max 0 if unknown
 */
record HeapUse(long recorded, long older, long max, boolean isFull) {
  static HeapUse of(Profile profile, Series series) {
    long reachable = profile.total(REACHABLE_SPACE);
    long inUse = profile.total(INUSE_SPACE);
    long used = profile.numericComment("heap_used").orElse(0);
    long unexplained = Math.max(0, used - inUse - profile.total(RECENT_SPACE));
    long older =
        Math.min(unexplained, profile.numericComment("heap_used_at_start").orElse(unexplained));
    long max = profile.numericComment("heap_max").orElse(0);
    // Collectors give up well short of the limit, for their reserves and the gaps between objects.
    // Parallel and Serial thrash once their old generation is full, at two thirds of the heap.
    double full = WholeHeapCollection.of(profile) == WholeHeapCollection.PAUSE ? 0.72 : 0.85;
    boolean isFull =
        (max > 0 && reachable + older >= (full - 0.1) * max && used >= full * max)
            || series.profiles().stream()
                .anyMatch(
                    each ->
                        Recordings.ranOutOfMemory(each)
                            && reachable >= 0.75 * each.total(REACHABLE_SPACE)
                            && wasCrowded(each));
    return new HeapUse(inUse, older, max, isFull);
  }

  /** One huge array can fail in a heap that is nearly empty. */
  private static boolean wasCrowded(Profile failure) {
    return failure.numericComment("heap_used").orElse(0)
        >= failure.numericComment("heap_max").orElse(0) / 4;
  }

  /** Returns when memory that is full had taken nearly all that it holds at the last checkpoint. */
  static long filledAtMillis(List<Checkpoint> checkpoints) {
    Checkpoint end = Series.last(checkpoints);
    double nearlyAll = 0.95 * end.bytes();
    long millis = end.windowMillis();
    long sum = 0;
    for (Row row :
        end.reachable().stream().sorted(Comparator.comparingLong(end::birthMillis)).toList()) {
      sum += row.value(end.type());
      if (sum >= nearlyAll) {
        millis = end.birthMillis(row);
        break;
      }
    }
    // A queue that has filled the heap goes on replacing its entries, so only the series shows it.
    return Math.min(
        millis,
        checkpoints.stream()
            .filter(each -> each.bytes() >= nearlyAll)
            .mapToLong(Checkpoint::millis)
            .min()
            .orElse(millis));
  }
}
