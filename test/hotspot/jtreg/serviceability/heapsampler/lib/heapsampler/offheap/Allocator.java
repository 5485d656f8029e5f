// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/** A way to get native memory by its size, and to free it by its address. */
public record Allocator(LongUnaryOperator allocating, LongConsumer freeing) {
  public long allocate(long size) {
    return allocating.applyAsLong(size);
  }

  public void free(long address) {
    freeing.accept(address);
  }

  /** Allocates as this one does, and frees as the other does. */
  public Allocator freedBy(Allocator other) {
    return new Allocator(allocating, other.freeing);
  }
}
