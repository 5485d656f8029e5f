// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Check;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Linking;

/**
 * Three libraries that one {@code dlopen} loads, each because the one before needs it. OpenJDK's
 * own build does not link them so, and then there is nothing to check.
 */
public final class Chain {
  private static final String TOP = "libHeapSamplerChainTop.so";

  private Chain() {}

  static void checkConstructorsRunInOrder() {
    long beganInOrder = Linking.symbol(Linking.open(TOP), "heapsampler_chain_began_in_order");
    Check.that(beganInOrder == 0 || Linking.call(beganInOrder, 0, 0) == 1, "out of order");
  }

  /** Bound deeply, the chain ignores a preloaded allocator, which would crash on its blocks. */
  public static void main(String[] args) {
    long chain = Linking.openDeeply(TOP);
    long allocate = Linking.symbol(chain, "heapsampler_chain_allocate");
    long free = Linking.symbol(chain, "heapsampler_chain_free");
    if (allocate != 0) {
      Blocks.keep(Linking.allocator(allocate, free), 1000, SIZE).close();
    }
  }
}
