// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

/** Has the name and the message of Netty's error, whose package differs where Netty is shaded. */
public final class OutOfDirectMemoryError extends OutOfMemoryError {
  private static final long serialVersionUID = 1;

  public OutOfDirectMemoryError(long bytes) {
    super("failed to allocate " + bytes + " byte(s) of direct memory (used: 100, max: 200)");
  }
}
