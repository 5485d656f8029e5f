// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls through the foreign function API. */
public final class Downcalls {
  private Downcalls() {}

  public static NativeFunction to(MemorySegment function, Linker.Option... options) {
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    MethodHandle handle = Linker.nativeLinker().downcallHandle(function, type, options);
    return (a, b) -> {
      try {
        return (long) handle.invokeExact(a, b);
      } catch (Throwable e) {
        throw new LinkageError("a downcall failed", e);
      }
    };
  }

  public static NativeFunction toLibc(String name, Linker.Option... options) {
    return to(Linker.nativeLinker().defaultLookup().findOrThrow(name), options);
  }

  /** New handles for the C library's own malloc and free. */
  public static Allocator libc(Linker.Option... options) {
    NativeFunction malloc = toLibc("malloc", options);
    NativeFunction free = toLibc("free", options);
    return new Allocator(size -> malloc.call(size, 0), block -> free.call(block, 0));
  }
}
