// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Named series of numbers, which a measured JVM prints and its section reads. */
final class Readings {
  private static final String MARK = "reading\t";

  private final Map<String, List<Double>> series = new HashMap<>();

  /** Called in the measured JVM: appends a value to the series of that name. */
  static void emit(String name, double value) {
    System.out.println(MARK + name + "\t" + value);
  }

  /** Picks the readings out of a JVM's output. */
  Readings(String output) {
    for (String line : output.lines().filter(each -> each.startsWith(MARK)).toList()) {
      String[] fields = line.split("\t", -1);
      series.computeIfAbsent(fields[1], _ -> new ArrayList<>()).add(Double.valueOf(fields[2]));
    }
  }

  /** Joins the series of several JVMs. */
  static Readings of(List<Readings> jvms) {
    Readings joined = new Readings("");
    for (Readings jvm : jvms) {
      jvm.series.forEach(
          (name, values) ->
              joined.series.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(values));
    }
    return joined;
  }

  boolean has(String name) {
    return series.containsKey(name);
  }

  List<Double> all(String name) {
    List<Double> values = series.get(name);
    if (values == null) {
      throw new IllegalStateException("no reading of \"" + name + "\" among " + series.keySet());
    }
    return values;
  }

  Estimate estimate(String name) {
    return Estimate.of(all(name));
  }

  double max(String name) {
    return all(name).stream().mapToDouble(Double::doubleValue).max().orElseThrow();
  }
}
