// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a probe under Linux's perf, and reads where it was. */
record Perf(Bench bench) {
  private static final String DATA = "perf.data";
  private static final Pattern HEADING = Pattern.compile("(.*?) +(\\d+\\.\\d+): *");

  /**
   * Where a thread was at one moment.
   *
   * @param stack innermost first, as far as frame pointers lead
   */
  record Tick(String thread, double time, List<String> stack) {}

  /** In seconds, on the clock of the ticks. */
  static double now() {
    return (double) System.nanoTime() / 1e9;
  }

  Readings record(List<String> probe) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("perf", "record", "--output=" + DATA));
    command.addAll(List.of("--event=cpu-clock", "--freq=5000", "--call-graph=fp"));
    command.addAll(List.of("--clockid=monotonic", "--no-buildid-cache", "--quiet", "--"));
    command.addAll(probe);
    return new Readings(bench.run(command));
  }

  List<Tick> ticks() throws IOException, InterruptedException {
    return parse(
        bench.run(
            List.of(
                "perf", "script", "--input=" + DATA, "--fields=comm,time,ip,sym", "--no-inline")));
  }

  /** A tick is a heading, and then a line for each frame with a tab, an address and a name. */
  static List<Tick> parse(String script) {
    List<Tick> ticks = new ArrayList<>();
    for (String line : script.lines().toList()) {
      Matcher heading = HEADING.matcher(line);
      if (line.startsWith("\t")) {
        ticks.getLast().stack().add(line.strip().split(" ", 2)[1].intern());
      } else if (heading.matches()) {
        ticks.add(
            new Tick(heading.group(1), Double.parseDouble(heading.group(2)), new ArrayList<>()));
      }
    }
    return ticks;
  }
}
