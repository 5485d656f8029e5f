// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.Optional;
import java.util.function.Predicate;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Memory that had no room left at a checkpoint, so that a leak in it could grow no further.
 *
 * @param past a clause that says so of an earlier moment
 * @param present one that says so of the checkpoint
 * @param size all that the memory can hold
 * @param has whether a row is of this memory
 */
record Shortage(String past, String present, long size, Predicate<Row> has) {
  static Optional<Shortage> at(Checkpoint end, Series series) {
    if (series.isNative()) {
      return series.profiles().stream()
          .flatMap(failure -> outsideHeap(failure, end).stream())
          .findFirst();
    }
    HeapUse heap = series.heapUse(end.profile());
    return heap.isFull()
        ? Optional.of(
            new Shortage("the heap was full", "the heap is full", heap.max(), row -> true))
        : Optional.empty();
  }

  /** One huge block can fail where little is in use, and a program may recover from the error. */
  private static Optional<Shortage> outsideHeap(Profile failure, Checkpoint end) {
    long failed = failure.numericComment("failed_allocation_bytes").orElse(0);
    return Exhaustion.of(failure)
        .filter(
            memory ->
                memory.bytesIn(failure) > failed
                    && memory.bytesIn(end.profile()) >= 0.75 * memory.bytesIn(failure))
        .map(
            memory ->
                new Shortage(
                    memory + " ran out",
                    memory + " ran out",
                    memory.bytesIn(failure),
                    memory::has));
  }
}
