// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the things under test are. */
final class Build {
  static final Path JDK = property("heapsampler.jdk");
  static final Path STOCK_JDK = property("heapsampler.stockJdk");
  static final Path ROOT = property("heapsampler.root");
  static final Path EXAMPLES = ROOT.resolve("examples");

  /** A Maven repository into which this build's artifacts have been installed. */
  static final Path REPOSITORY = property("heapsampler.repository");

  private Build() {}

  static Path property(String name) {
    return Path.of(System.getProperty(name)).toAbsolutePath().normalize();
  }

  static String java(Path jdk) {
    return jdk.resolve("bin/java").toString();
  }

  /** Returns an installed file, such as {@code artifact("api", ".jar")}. */
  static Path artifact(String module, String suffix) {
    String version = System.getProperty("heapsampler.version");
    return REPOSITORY.resolve(
        "org/heapsampler/heapsampler-%1$s/%2$s/heapsampler-%1$s-%2$s%3$s"
            .formatted(module, version, suffix));
  }

  static Path testClasses() {
    try {
      return Path.of(Build.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
