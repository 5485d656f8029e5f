// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * The one class at the root of the agent's jar, which the JVM puts on the application's class path.
 * The rest lies in a folder of the jar, where only the loader made here looks.
 */
public final class Launcher {
  private Launcher() {}

  /** Called by the JVM for {@code -javaagent}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    URL jar = Launcher.class.getProtectionDomain().getCodeSource().getLocation();
    URL[] classes = {URI.create("jar:" + jar + "!/isolated/").toURL()};
    new URLClassLoader("heapsampler-agent", classes, ClassLoader.getPlatformClassLoader())
        .loadClass("org.heapsampler.agent.Agent")
        .getMethod("start", String.class, Instrumentation.class)
        .invoke(null, options == null ? "" : options, instrumentation);
  }
}
