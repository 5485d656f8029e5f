// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

/** Defines a class from bytes, and can be unloaded with it. */
final class OneClassLoader extends ClassLoader {
  OneClassLoader() {
    super(null);
  }

  Class<?> define(byte[] code) {
    return defineClass(null, code, 0, code.length);
  }
}
