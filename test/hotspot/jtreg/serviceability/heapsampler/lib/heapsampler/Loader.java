// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A loader for one class, which can then be unloaded. */
public final class Loader extends ClassLoader {
  private Loader() {
    super(Loader.class.getClassLoader());
  }

  public static Class<?> define(byte[] classFile) {
    return new Loader().defineClass(null, classFile, 0, classFile.length);
  }

  public static Class<?> copyOf(Class<?> type) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      return define(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
