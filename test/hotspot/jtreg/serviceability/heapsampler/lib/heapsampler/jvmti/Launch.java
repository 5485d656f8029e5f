// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts JVMs that can load the test agents. */
public final class Launch {
  /** The options of a JVM that steers its compilers. */
  public static final List<String> WHITE_BOX =
      List.of("-Xbootclasspath/a:.", "-XX:+UnlockDiagnosticVMOptions", "-XX:+WhiteBoxAPI");

  private Launch() {}

  /** The options that every such JVM needs. jtreg has put the agents on the library path. */
  public static List<String> options() {
    return List.of("--enable-native-access=ALL-UNNAMED", "-Xmx128m");
  }

  public static Child start(List<String> arguments) {
    List<String> all = new ArrayList<>(options());
    all.addAll(arguments);
    return Child.java(Path.of("."), all.toArray(String[]::new));
  }

  /** Runs a JVM to its end, and returns its output. */
  public static String succeeds(List<String> arguments) {
    try (Child child = start(arguments)) {
      // A loaded machine may need longer than a child's usual patience; jtreg has the time limit.
      child.process().onExit().join();
      System.out.println(child.output());
      return child.succeeds();
    }
  }
}
