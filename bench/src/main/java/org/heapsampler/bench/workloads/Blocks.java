// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Numbered slots, each for one block of memory outside the heap. Only one thread may use them. */
public sealed interface Blocks {
  /** Fills an empty slot. */
  void allocate(int slot, int bytes);

  /** Empties a full slot. */
  void free(int slot);

  /** The ways in which Java code comes by such memory. */
  enum Allocator {
    ARENA("Arena"),
    JNI("JNI library's malloc"),
    FFM("malloc through FFM");

    private final String title;

    Allocator(String title) {
      this.title = title;
    }

    public Blocks slots(int count) {
      return switch (this) {
        case ARENA -> new OfArenas(count);
        case JNI -> new OfJni(count);
        case FFM -> new OfFfm(count);
      };
    }

    /** Names blocks of this size from this allocator. */
    public String title(int bytes) {
      return title + ", " + (bytes < 1024 ? bytes + " B" : bytes / 1024 + " KiB");
    }
  }

  /** Each block has a confined arena of its own, which calls Unsafe. */
  final class OfArenas implements Blocks {
    private final Arena[] arenas;

    private OfArenas(int count) {
      arenas = new Arena[count];
    }

    @Override
    public void allocate(int slot, int bytes) {
      arenas[slot] = Arena.ofConfined();
      arenas[slot].allocate(bytes);
    }

    @Override
    public void free(int slot) {
      arenas[slot].close();
    }
  }

  /** Calls mallocLibrary.c. */
  @SuppressWarnings("restricted")
  final class OfJni implements Blocks {
    static {
      System.loadLibrary("mallocLibrary");
    }

    private final long[] addresses;

    private OfJni(int count) {
      addresses = new long[count];
    }

    @Override
    public void allocate(int slot, int bytes) {
      addresses[slot] = callMalloc(bytes);
    }

    @Override
    public void free(int slot) {
      callFree(addresses[slot]);
    }

    private static native long callMalloc(long bytes);

    private static native void callFree(long address);
  }

  /** Calls the C library with no table of imports on the way. */
  final class OfFfm implements Blocks {
    private static final MethodHandle MALLOC =
        find("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = find("free", FunctionDescriptor.ofVoid(JAVA_LONG));

    private final long[] addresses;

    private OfFfm(int count) {
      addresses = new long[count];
    }

    @Override
    public void allocate(int slot, int bytes) {
      try {
        addresses[slot] = (long) MALLOC.invokeExact((long) bytes);
      } catch (Throwable e) {
        throw new IllegalStateException("malloc", e);
      }
    }

    @Override
    public void free(int slot) {
      try {
        FREE.invokeExact(addresses[slot]);
      } catch (Throwable e) {
        throw new IllegalStateException("free", e);
      }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle find(String name, FunctionDescriptor type) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }
  }
}
