// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.util.List;

/** The dynamic loader, as a native library calls it. */
public final class Linking {
  public static final long RTLD_DEFAULT = 0;
  public static final long RTLD_NEXT = -1;

  /** A word in a library that the loader filled with the address of a symbol. */
  public record Slot(String symbol, long address, long value, String library) {}

  static {
    System.loadLibrary("HeapSamplerLinking");
  }

  private Linking() {}

  public static native long open(String path);

  /** With {@code RTLD_DEEPBIND}, so that it prefers the libraries that it needs to all others. */
  public static native long openDeeply(String path);

  public static native int close(long handle);

  public static native long symbol(long handle, String name);

  /** What {@code dlerror} says after {@code dlsym}, which is null for a success. */
  public static native String errorOfSymbol(long handle, String name);

  /** The address at which a library is loaded. */
  public static native long base(long handle);

  /** Calls a function of up to two words. */
  public static native long call(long function, long a, long b);

  /** Calls the functions at these addresses as malloc and free. */
  public static Allocator allocator(long malloc, long free) {
    return new Allocator(size -> call(malloc, size, 0), block -> call(free, block, 0));
  }

  /** A variable of the library, which the loader sets to the address of malloc. */
  public static native long chosenAllocator();

  public static native void chooseAllocator(long function);

  /** What {@code &malloc} gives in the library now. */
  public static native long addressOfMalloc();

  public static native long addressOfFree();

  /** Those of all libraries. No other thread may unload one meanwhile. */
  public static List<Slot> slots() {
    return listSlots()
        .lines()
        .map(line -> line.split(" ", 4))
        .map(f -> new Slot(f[0], Long.parseLong(f[1]), Long.parseLong(f[2]), f[3]))
        .toList();
  }

  private static native String listSlots();
}
