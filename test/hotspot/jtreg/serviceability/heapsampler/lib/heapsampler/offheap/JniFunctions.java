// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import heapsampler.Loader;
import java.nio.file.Path;

/** A library's functions as native methods. */
public final class JniFunctions implements Functions {
  public JniFunctions(Path file) {
    System.load(file.toString());
  }

  /** A class binds to one library, so each library gets a copy of this class. */
  static Functions load(Path file) {
    try {
      return (Functions)
          Loader.copyOf(JniFunctions.class).getConstructor(Path.class).newInstance(file);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(file.toString(), e);
    }
  }

  @Override
  public native long allocate(long way, long size);

  @Override
  public native long tryToAllocate(long way, long size);

  @Override
  public native long release(long way, long address);

  @Override
  public native long resize(long address, long size);
}
