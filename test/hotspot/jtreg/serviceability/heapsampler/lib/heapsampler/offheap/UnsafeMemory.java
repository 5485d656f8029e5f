// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls {@code sun.misc.Unsafe} by reflection, since javac warns of every use of its name. */
public final class UnsafeMemory {
  public static final String SOURCE = "Unsafe";
  public static final Allocator ALLOCATOR =
      new Allocator(UnsafeMemory::allocate, UnsafeMemory::free);

  private static final Object UNSAFE = instance();
  private static final Method ALLOCATE = method("allocateMemory");
  private static final Method REALLOCATE = method("reallocateMemory");
  private static final Method FREE = method("freeMemory");

  private UnsafeMemory() {}

  public static long allocate(long size) {
    return (long) call(ALLOCATE, size);
  }

  public static long reallocate(long address, long size) {
    return (long) call(REALLOCATE, address, size);
  }

  public static void free(long address) {
    call(FREE, address);
  }

  private static Object instance() {
    try {
      Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no Unsafe", e);
    }
  }

  private static Method method(String name) {
    return Arrays.stream(UNSAFE.getClass().getMethods())
        .filter(method -> method.getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static Object call(Method method, Object... arguments) {
    try {
      return method.invoke(UNSAFE, arguments);
    } catch (InvocationTargetException | IllegalAccessException e) {
      if (e.getCause() instanceof OutOfMemoryError error) {
        throw error;
      }
      throw new LinkageError(method.getName(), e);
    }
  }
}
