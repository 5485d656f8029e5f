// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A loader for one class, which can then be unloaded. */
final class Loader extends ClassLoader {
  private Loader() {
    super(Loader.class.getClassLoader());
  }

  static Class<?> define(byte[] classFile) {
    return new Loader().defineClass(null, classFile, 0, classFile.length);
  }

  static Class<?> copyOf(Class<?> type) {
    try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
      return define(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
