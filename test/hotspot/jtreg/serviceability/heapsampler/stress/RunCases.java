// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Cases;
import heapsampler.Check;
import heapsampler.jvmti.Launch;
import heapsampler.jvmti.Oracle;
import java.util.ArrayList;
import java.util.List;

/** Runs all the cases of the classes that the arguments name, in one JVM. */
public final class RunCases {
  private RunCases() {}

  /** Runs the cases in a new JVM, and returns its output. */
  static String inChild(List<String> options, List<Class<?>> classes) {
    List<String> arguments = new ArrayList<>(options);
    arguments.add(RunCases.class.getName());
    classes.forEach(type -> arguments.add(type.getName()));
    return Launch.succeeds(arguments);
  }

  public static void main(String[] classes) throws ReflectiveOperationException {
    Oracle.prepare();
    List<String> failures = new ArrayList<>();
    for (String name : classes) {
      try {
        Cases.run(Class.forName(name));
      } catch (AssertionError e) {
        failures.add(name + " " + e.getMessage());
      }
    }
    Check.equal(List.of(), failures, "failures");
  }
}
