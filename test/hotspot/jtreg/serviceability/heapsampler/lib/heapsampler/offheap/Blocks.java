// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;

import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.Profile;
import heapsampler.Rows;
import java.util.Arrays;
import java.util.List;

/** Blocks of native memory, and what a profile should say of them. Closing frees them. */
public final class Blocks implements AutoCloseable {
  /** The options of a recording that samples every allocation. */
  public static final String EVERYTHING = "event=native rate=0";

  /** A size that every way can give, and that nothing else in a JVM asks for. */
  public static final int SIZE = 47 * Way.ALIGNMENT;

  /** A size that no allocator can give. */
  public static final long IMPOSSIBLE = 1L << 60;

  private final Allocator allocator;
  private final long[] addresses;

  private Blocks(Allocator allocator, int count) {
    this.allocator = allocator;
    this.addresses = new long[count];
  }

  /** Allocates twice the count, and frees every second block at once. */
  public static Blocks keep(Allocator allocator, int count, long size) {
    Blocks blocks = new Blocks(allocator, count);
    for (int i = 0; i < count; i++) {
      allocator.free(allocate(allocator, size));
      blocks.addresses[i] = allocate(allocator, size);
    }
    return blocks;
  }

  private static long allocate(Allocator allocator, long size) {
    long address = allocator.allocate(size);
    Check.that(address != 0, "an allocation failed");
    return address;
  }

  /** The rows of what {@link #keep} allocated in this size, without the classes that it loaded. */
  public static Rows rows(Profile profile, long size) {
    return rows(profile.rows().under("Blocks.allocate"), size);
  }

  public static Rows rows(Rows rows, long size) {
    return rows.ofSize(size).where(row -> !row.label("source").equals("metaspace"));
  }

  /** Checks the totals of a recording that samples everything. */
  public static void checkExact(Rows rows, long allocated, long inUse, long size, String what) {
    Check.equal(
        List.of(allocated, allocated * size, inUse, inUse * size),
        List.of(
            rows.sum(ALLOC_OBJECTS),
            rows.sum(ALLOC_SPACE),
            rows.sum(INUSE_OBJECTS),
            rows.sum(INUSE_SPACE)),
        "blocks and bytes, allocated and in use, of " + what);
  }

  /** Checks the totals of a recording that samples at this rate. */
  public static void checkEstimates(
      Rows rows, long allocated, long inUse, long size, long rate, String what) {
    Estimate.ofObjects(allocated, size, rate).check(rows, ALLOC_OBJECTS, what);
    Estimate.ofBytes(allocated, size, rate).check(rows, ALLOC_SPACE, what);
    Estimate.ofObjects(inUse, size, rate).check(rows, INUSE_OBJECTS, what);
    Estimate.ofBytes(inUse, size, rate).check(rows, INUSE_SPACE, what);
  }

  public boolean areAlignedTo(int alignment) {
    return Arrays.stream(addresses).allMatch(address -> address % alignment == 0);
  }

  @Override
  public void close() {
    Arrays.stream(addresses).forEach(allocator::free);
  }
}
