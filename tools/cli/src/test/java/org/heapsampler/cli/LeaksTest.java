// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.heapsampler.cli.programs.Child;
import org.heapsampler.cli.programs.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaksTest {
  @ParameterizedTest
  @ValueSource(strings = {"G1", "Z", "Parallel"})
  void findsNineLeaksInTenAndAccusesAtMostOneInnocent(String collector, @TempDir Path folder)
      throws Exception {
    Running.finish(
            Tool.java(
                folder,
                "-XX:+Use" + collector + "GC",
                "-Xmx512m",
                Tool.program(Shapes.class, folder, 6, "4k")))
        .expect(0);

    Result series = Tool.call("leaks", folder, "--json");
    checkVerdicts(Shapes.LEAKS, series.json());
    // From one profile, a queue that is drained too slowly is the same as a sliding window.
    checkVerdicts(
        Shapes.LEAKS.stream().filter(leak -> !leak.field().endsWith("backlog")).toList(),
        Tool.call("leaks", folder.resolve("8.pb.gz"), "--json").json());

    for (Shapes.Leak leak : Shapes.LEAKS) {
      at(leak.allocator(), series.json())
          .ifPresent(
              suspect ->
                  assertThat(suspect.get("holder").getAsString())
                      .as("%s", suspect.get("path"))
                      .endsWith(leak.field()));
    }
    assertThat(Tool.call("top", folder, "--by", "holder", "--json").json())
        .map(Result::name)
        .anyMatch(name -> name.endsWith("SlowConsumer.backlog"));
    assertThat(Tool.call("leaks", folder).expect(0).out())
        .containsPattern(
            "allocated at +\\S+Listeners.tick\\(Shapes.java:\\d+\\)\\n( +called by .*\\n)+ +held by +\\S+Listeners.listeners")
        .contains("A cache that is still filling looks the same");
  }

  private static void checkVerdicts(List<Shapes.Leak> leaks, List<JsonObject> suspects) {
    assertThat(leaks)
        .as("leaks that were missed")
        .filteredOn(leak -> at(leak.allocator(), suspects).isEmpty())
        .hasSizeLessThanOrEqualTo(leaks.size() / 10);
    assertThat(Shapes.INNOCENT)
        .as("innocents that were accused, in %s", suspects)
        .filteredOn(shape -> at(shape, suspects).isPresent())
        .hasSizeLessThanOrEqualTo(Shapes.INNOCENT.size() / 10);
  }

  private static Optional<JsonObject> at(Class<?> shape, List<JsonObject> suspects) {
    return suspects.stream()
        .filter(suspect -> Result.name(suspect).startsWith(shape.getName() + "."))
        .findFirst();
  }

  @Test
  void saysWhenResidentMemoryGrowsAndTheHeapDoesNot(@TempDir Path folder) throws Exception {
    Running.finish(Tool.java(folder, Tool.program(Child.class, "direct", folder))).expect(0);

    assertThat(Tool.call("leaks", folder).expect(0).out())
        .contains("Resident memory grew from", "direct buffers")
        .doesNotContain("leak:");
  }

  @Test
  void deadObjectsPilingUpInTheOldGenerationAreNoLeak(@TempDir Path folder) throws Exception {
    Running.finish(
            Tool.java(
                folder,
                "-XX:+UseSerialGC",
                "-Xms256m",
                "-Xmn4m",
                Tool.program(Child.class, "tenure", folder)))
        .expect(0);

    assertThat(Tool.call("diff", folder.resolve("0.pb.gz"), folder.resolve("5.pb.gz")).out())
        .containsPattern("grew +\\S+Child.keep");
    assertThat(Tool.call("leaks", folder, "--json").json()).isEmpty();
  }

  @Test
  void cannotTellWithoutAWholeHeapCollection(@TempDir Path folder) throws Exception {
    Running.finish(
            Tool.java(
                folder,
                "-Xmn200m",
                "-XX:+UseSerialGC",
                "-XX:StartHeapSampling=exitgc=false",
                Tool.program(Child.class, "exit", 0)))
        .expect(0);

    Result result = Tool.call("leaks", folder, "--json");
    assertThat(result.json()).isEmpty();
    assertThat(result.err()).contains("Cannot tell: no whole-heap collection ran");
    assertThat(Tool.call("leaks", folder).out()).doesNotContain("No site keeps");
  }
}
