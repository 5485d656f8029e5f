// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.util.List;
import java.util.Random;

/** The ways in which a {@link Library} allocates and frees, in the order of its table. */
public enum Way {
  MALLOC,
  CALLOC,
  /** Allocates from a null pointer, and frees with a size of 0. */
  REALLOC,
  POSIX_MEMALIGN,
  ALIGNED_ALLOC,
  MEMALIGN,
  /** For at most 4 KiB. */
  STRDUP,
  NEW,
  NEW_ARRAY,
  NOTHROW_NEW,
  NOTHROW_NEW_ARRAY,
  ALIGNED_NEW,
  ALIGNED_NEW_ARRAY,
  SIZED_DELETE,
  TAIL_CALL,
  WRITABLE_POINTER,
  CONSTANT_POINTER,
  DLSYM;

  /** What the aligned ways ask for. */
  public static final int ALIGNMENT = 64;

  private static final List<Way> ALL = List.of(values());

  public static Way any(Random random) {
    return ALL.get(random.nextInt(ALL.size()));
  }

  /** Its place in the library's table. */
  @SuppressWarnings("EnumOrdinal")
  public int index() {
    return ordinal();
  }

  public boolean isAligned() {
    return name().contains("ALIGN");
  }
}
