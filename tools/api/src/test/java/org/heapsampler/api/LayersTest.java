// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The control of a JVM may use the codec, and never the reverse. The compiled classes show it. */
class LayersTest {
  private static final String OURS = "org.heapsampler.";
  private static final Pattern USE = Pattern.compile("(?m)^ +(\\S+) +-> (\\S+)");
  private static final Map<String, Set<String>> USES = uses();

  private static Map<String, Set<String>> uses() {
    StringWriter out = new StringWriter();
    PrintWriter printer = new PrintWriter(out, true);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(printer, printer, "-verbose:class", "-filter:none", "target/classes");
    Map<String, Set<String>> uses = new HashMap<>();
    USE.matcher(out.toString())
        .results()
        .forEach(use -> uses.computeIfAbsent(use.group(1), k -> new HashSet<>()).add(use.group(2)));
    return uses;
  }

  /** Returns the classes whose names start like this, and all that they use, however indirectly. */
  private static Set<String> reachedFrom(String prefix) {
    Deque<String> open = new ArrayDeque<>();
    USES.keySet().stream().filter(name -> name.startsWith(OURS + prefix)).forEach(open::add);
    assertThat(open).as("classes named %s", prefix).isNotEmpty();
    Set<String> reached = new HashSet<>();
    while (!open.isEmpty()) {
      String name = open.pop();
      if (reached.add(name)) {
        open.addAll(USES.getOrDefault(name, Set.of()));
      }
    }
    return reached;
  }

  @ParameterizedTest
  @CsvSource({"profile., profile", "options., options", "pprof., pprof|profile"})
  void aPackageUsesOnlyThoseBelowIt(String from, String allowed) {
    assertThat(reachedFrom(from))
        .filteredOn(name -> name.startsWith(OURS))
        .allMatch(name -> name.substring(OURS.length()).matches("(" + allowed + ")\\..*"));
  }

  @Test
  void readingAndWritingProfilesReachesNoControlOfAJvm() {
    Pattern control =
        Pattern.compile(
            "api\\.(HeapSampler|Recording|Arguments|\\w+Transport)|management|java\\.net");
    assertThat(reachedFrom("api.HeapSampler")).anyMatch(control.asPredicate());
    assertThat(reachedFrom("api.Profile"))
        .contains(OURS + "pprof.PprofDecoder")
        .noneMatch(control.asPredicate());
  }
}
