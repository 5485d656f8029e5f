// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/**
 * The one class at the root of the agent's jar, which the JVM puts on the application's class path.
 * The rest lies in a folder of the jar, where only this loader looks.
 */
public final class Launcher extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final URL folder;

  private Launcher(URL folder) {
    super("heapsampler-agent", new URL[] {folder}, ClassLoader.getPlatformClassLoader());
    this.folder = folder;
  }

  /** Called by the JVM for {@code -javaagent}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    URL jar = Launcher.class.getProtectionDomain().getCodeSource().getLocation();
    new Launcher(URI.create("jar:" + jar + "!/isolated/").toURL())
        .loadClass("org.heapsampler.agent.Agent")
        .getMethod("start", String.class, Instrumentation.class)
        .invoke(null, options == null ? "" : options, instrumentation);
  }

  /**
   * For a folder in a jar, the inherited method leaves a stream open for each class. Until a
   * collection, their inflaters would be some megabytes at the top of the native profile.
   */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = new URL(folder, name.replace('.', '/') + ".class").openStream()) {
      byte[] code = in.readAllBytes();
      return defineClass(name, code, 0, code.length, new CodeSource(folder, (CodeSigner[]) null));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
