// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.util.function.Function;

/** A library's functions as plain C. */
final class ExportedFunctions implements Functions {
  private final NativeFunction allocate;
  private final NativeFunction tryToAllocate;
  private final NativeFunction release;
  private final NativeFunction resize;

  ExportedFunctions(Function<String, NativeFunction> byName) {
    allocate = byName.apply("heapsampler_allocate");
    tryToAllocate = byName.apply("heapsampler_try_to_allocate");
    release = byName.apply("heapsampler_release");
    resize = byName.apply("heapsampler_resize");
  }

  @Override
  public long allocate(long way, long size) {
    return allocate.call(way, size);
  }

  @Override
  public long tryToAllocate(long way, long size) {
    return tryToAllocate.call(way, size);
  }

  @Override
  public long release(long way, long address) {
    return release.call(way, address);
  }

  @Override
  public long resize(long address, long size) {
    return resize.call(address, size);
  }
}
