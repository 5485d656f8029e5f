// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;

/** Allocates in any number of distinct methods, by loading renamed copies of one class. */
final class ManyMethods extends ClassLoader {
  /** Public, since its copies have other loaders. */
  public static final class Template000000 {
    static volatile Object sink;

    private Template000000() {}

    public static void placeholder() {
      sink = new byte[Application.ARRAY_BYTES];
    }
  }

  private ManyMethods() {}

  /** The classes are left for the collector, so only the recording remembers them. */
  static void run(int methods, int nameLength) throws IOException, ReflectiveOperationException {
    String template;
    try (InputStream in =
        ManyMethods.class.getResourceAsStream("ManyMethods$Template000000.class")) {
      template = new String(in.readAllBytes(), ISO_8859_1);
    }
    String name = "m".repeat(nameLength);
    template = template.replace(constant("placeholder"), constant(name));
    ManyMethods loader = new ManyMethods();
    for (int i = 0; i < methods; i++) {
      byte[] code = template.replace("000000", "%06d".formatted(i)).getBytes(ISO_8859_1);
      Method method = loader.defineClass(null, code, 0, code.length).getMethod(name);
      method.invoke(null);
    }
  }

  /** In a class file, a name follows its length in two bytes. */
  private static String constant(String name) {
    return "" + (char) (name.length() >> 8) + (char) (name.length() & 0xff) + name;
  }
}
