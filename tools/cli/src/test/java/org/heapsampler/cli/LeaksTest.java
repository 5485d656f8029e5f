// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.heapsampler.cli.programs.Child;
import org.heapsampler.cli.programs.LettingGo;
import org.heapsampler.cli.programs.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaksTest {
  /**
   * No verdict here is left to chance: see {@link ShapeSeries}. Only the dead values of the weak
   * map depend on when a collector runs, so that is the one innocent that may be accused.
   */
  @ParameterizedTest
  @CsvSource({"G1, 4096", "Z, 4096", "Parallel, 0"})
  void findsNineLeaksInTenAndAccusesAtMostOneInnocent(
      String collector, long rate, @TempDir Path folder) throws Exception {
    Path sampled = new ShapeSeries(collector, folder).sample(rate, collector.hashCode(), folder);
    checkSeries(sampled);

    assertThat(Tool.call("top", sampled.resolve("8.pb"), "--by", "holder", "--json").json())
        .map(Result::name)
        .anyMatch(name -> name.endsWith("SlowConsumer.backlog"));
    assertThat(Tool.call("leaks", sampled.resolve("8.pb")).expect(0).out())
        .containsPattern(
            "allocated at +\\S+Listeners.tick\\(Shapes.java:\\d+\\)\\n( +called by .*\\n)+ +held by +\\S+Listeners.listeners")
        .contains("A cache that is still filling looks the same");
  }

  private static void checkSeries(Path folder) {
    List<JsonObject> series = Tool.call("leaks", folder, "--json").json();
    checkVerdicts(Shapes.LEAKS, series);
    // From one profile, a queue that is drained too slowly is the same as a sliding window.
    checkVerdicts(
        Shapes.LEAKS.stream().filter(leak -> !leak.field().endsWith("backlog")).toList(),
        Tool.call("leaks", folder.resolve("8.pb"), "--json").json());

    for (Shapes.Leak leak : Shapes.LEAKS) {
      at(leak.allocator(), series)
          .ifPresent(
              suspect ->
                  assertThat(suspect.get("holder").getAsString())
                      .as("%s", suspect.get("path"))
                      .endsWith(leak.field()));
    }
  }

  private static void checkVerdicts(List<Shapes.Leak> leaks, List<JsonObject> suspects) {
    assertThat(leaks)
        .as("leaks that were missed")
        .filteredOn(leak -> at(leak.allocator(), suspects).isEmpty())
        .hasSizeLessThanOrEqualTo(leaks.size() / 10);
    assertThat(Shapes.INNOCENT)
        .as("innocents that were accused, in %s", suspects)
        .filteredOn(shape -> at(shape, suspects).isPresent())
        .allMatch(shape -> shape.getSimpleName().equals("WeakKeys"));
  }

  private static Optional<JsonObject> at(Class<?> shape, List<JsonObject> suspects) {
    return suspects.stream()
        .filter(suspect -> Result.name(suspect).startsWith(shape.getName() + "."))
        .findFirst();
  }

  @Test
  void runSeesTheProgramBeforeItLetsGo(@TempDir Path folder) throws Exception {
    Result run =
        Running.finish(
                Tool.launcher(
                    folder,
                    "run",
                    "--rate",
                    "4k",
                    "--paths",
                    "--paths-limit",
                    "10m",
                    "-o",
                    "p.pb.gz",
                    "--",
                    "java",
                    "-Xmx1g",
                    "-XX:SoftRefLRUPolicyMSPerMB=1000000",
                    Tool.program(LettingGo.class)))
            .expect(0);
    Path file = folder.resolve("p.pb.gz");
    Result leaks = Tool.call("leaks", file, "--json");

    assertThat(Tool.fileNames(folder)).containsExactly("p.pb.gz");
    assertThat(leaks.json()).hasSize(3);
    assertThat(leaks.entry("LettingGo.load").get("holder").getAsString()).endsWith("Session.rows");
    assertThat(leaks.entry("LettingGo.login").get("holder").getAsString()).endsWith("closedByHook");
    assertThat(leaks.entry("LettingGo.cache").get("confidence").getAsString()).isEqualTo("soft");
    assertThat(
            leaks.entry("LettingGo.load").getAsJsonArray("sites").get(0).getAsJsonObject().keySet())
        .containsExactly("name", "value");
    assertThat(run.err()).contains("Session.rows", "A leak of under", "outside the heap");
    // To every other reader, the file is the profile of the exit.
    assertThat(Tool.parse(file).getStringTableList())
        .contains("trigger: exit")
        .doesNotContain("trigger: checkpoint");
  }

  @Test
  void findsTheApplicationInAJarBesideALibrary(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("Maker.java"),
        "package x.lib; public class Maker { public static Object make() { return new byte[8 << 20]; } }");
    Files.writeString(
        folder.resolve("Main.java"),
        "package x.app; public class Main { static Object kept; public static void main(String[] a) { kept = x.lib.Maker.make(); } }");
    Running.finish(
            Tool.shell(
                folder,
                "javac -d out *.java; jar cfe all.jar x.app.Main -C out .; java -XX:StartHeapSampling=rate=64k,file=p.pb.gz -jar all.jar"))
        .expect(0);
    Path file = folder.resolve("p.pb.gz");

    assertThat(Result.name(Tool.call("top", file, "--json").json().get(0)))
        .startsWith("x.app.Main.main");
    assertThat(Result.name(Tool.call("top", file, "--json", "--app", " x/lib/* ,y").json().get(0)))
        .startsWith("x.lib.Maker.make");
    assertThat(Tool.call("top", file, "--app", "X.LIB").expect(1).err()).contains("X.LIB");
  }

  @Test
  void saysWhenResidentMemoryGrowsAndTheHeapDoesNot(@TempDir Path folder) throws Exception {
    // A heap that resized itself could explain the growth.
    Running.finish(
            Tool.java(
                folder,
                "-Xms32m",
                "-Xmx32m",
                "-XX:MaxDirectMemorySize=200m",
                Tool.program(Child.class, "direct", folder)))
        .expect(0);

    assertThat(Tool.call("leaks", folder).expect(0).out())
        .contains("Resident memory grew from", "--event native")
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
    assertThat(Tool.call("leaks", folder).out()).doesNotContain("No leak found");
  }
}
