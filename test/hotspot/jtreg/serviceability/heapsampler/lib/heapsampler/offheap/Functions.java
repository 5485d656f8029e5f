// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

/** What a {@link Library} exports. A way is given by its index. */
public interface Functions {
  long allocate(long way, long size);

  /** Returns 0 also where C++ throws. */
  long tryToAllocate(long way, long size);

  long release(long way, long address);

  long resize(long address, long size);
}
