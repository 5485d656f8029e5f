// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

/** A C function of up to two words. It ignores a spare argument, and its caller a spare result. */
public interface NativeFunction {
  long call(long a, long b);
}
