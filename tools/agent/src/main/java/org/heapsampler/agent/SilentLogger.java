// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** Takes the place of the HTTP server's logger, and so keeps requests out of every log. */
public final class SilentLogger implements System.Logger {
  private final String name;

  private SilentLogger(String name) {
    this.name = name;
  }

  /** Stands in for {@link System#getLogger(String)}. */
  public static System.Logger getLogger(String name) {
    return new SilentLogger(name);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public boolean isLoggable(Level level) {
    return false;
  }

  @Override
  public void log(
      Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {}

  @Override
  public void log(
      Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {}
}
