// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JUnit and JMH examples as a user builds them, and the JMH profiler on the latter. */
class MavenProjectsTest {
  private static final String TOTAL = "heapsampler.alloc.norm";
  private static final String SITE = "heapsampler.site:example.JoinBenchmark.join(";

  @TempDir static Path projects;
  private static String mavenOutput;

  @TempDir Path folder;

  @BeforeAll
  static void build() throws Exception {
    mavenOutput = ExampleProjects.build(projects);
  }

  @Test
  void theJUnitExamplePasses() {
    assertThat(mavenOutput).contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
  }

  @ParameterizedTest
  @CsvSource({"jmh", "junit"})
  void theManualsDependencyIsTheExamples(String example) throws IOException {
    assertThat(projects.resolve(example + "/pom.xml"))
        .content()
        .containsIgnoringWhitespaces(Manual.block("<artifactId>heapsampler-" + example));
  }

  @Test
  void theManualsJmhCommandWorks() throws Exception {
    String briefly = " -f 1 -wi 0 -i 1 -r 100ms -p count=1000";
    String command = Manual.block("benchmarks.jar -prof heapsampler") + briefly;
    try (Child jmh = Manual.run(projects.resolve("jmh"), command)) {
      assertThat(jmh.finish(0)).contains(TOTAL, "join-thrpt-count=1000.html");
    }
  }

  @Test
  void jmhOnAStockJvmProfilesItsForksAndAgreesWithProfGc() throws Exception {
    // Batches, not times, so that any machine takes as many samples: over 14,000 for each count.
    jmh(
        Build.STOCK_JDK,
        0,
        "-jvm " + Build.java(Build.JDK) + " -f 2 -wi 1 -i 2 -rf json",
        "-bm ss -bs 500 -opi 500 -p count=500,1000",
        "-prof heapsampler:rate=4k;top=3 -prof gc");

    var results = JsonParser.parseString(Files.readString(folder.resolve("jmh-result.json")));
    assertThat(results.getAsJsonArray()).hasSize(2);
    for (JsonElement result : results.getAsJsonArray()) {
      JsonObject metrics = result.getAsJsonObject().getAsJsonObject("secondaryMetrics");
      double total = score(metrics, TOTAL);
      // The margin is two standard deviations. Six are exceeded twice in a billion runs.
      double bound = 3 * score(metrics, TOTAL + ":margin");
      assertThat(total).isCloseTo(score(metrics, "gc.alloc.rate.norm"), within(bound));
      assertThat(bound).as("small enough to catch a bias of 10%%").isLessThan(total / 10);

      List<String> sites = metrics.keySet().stream().filter(k -> k.startsWith(SITE)).toList();
      assertThat(sites).hasSize(3);
      assertThat(sites.stream().mapToDouble(site -> score(metrics, site)).sum())
          .isBetween(0.9 * total, 1.000001 * total);

      String count = result.getAsJsonObject().getAsJsonObject("params").get("count").getAsString();
      Profile profile = Profile.read(file("count=" + count + ".pb.gz"));
      assertThat(profile.comment("iterations")).contains("4");
      long operations = profile.numericComment("operations").orElseThrow();
      assertThat((double) profile.total(SampleType.ALLOC_SPACE) / operations)
          .isCloseTo(total, withinPercentage(0.001));
      assertThat(file("count=" + count + ".html")).content().contains("JoinBenchmark.join");
    }
  }

  @ParameterizedTest
  @CsvSource({"-f 1 -wf 1", "-f 0"})
  void onlyMeasurementIterationsCount(String forks) throws Exception {
    String output =
        jmh(Build.JDK, 0, forks + " -bm ss -wi 3 -i 2 -p count=10", "-prof heapsampler:rate=0");

    Path file = file("count=10.pb.gz");
    assertThat(output).contains("Profile: " + file);
    Profile lists =
        Profile.read(file)
            .filter(row -> row.stack().get(0).method().equals("example.JoinBenchmark.join"));
    assertThat(lists.total(SampleType.ALLOC_OBJECTS)).as("one list a run").isEqualTo(2);
  }

  /** At rate 0 the counts are exact. The second run does five times the operations of the first. */
  @Test
  void diffComparesEachBenchmarkPerOperation() throws Exception {
    String run = "-f 0 -bm ss -wi 1 -i 1 -p count=10,20 -prof heapsampler:rate=0;dir=";
    jmh(Build.JDK, 0, run + "before -bs 200 -opi 200");
    jmh(Build.JDK, 0, run + "after -bs 1000 -opi 1000");

    List<JsonObject> lines =
        JsonParser.parseString(diff(0, "before after --json --type alloc_objects"))
            .getAsJsonArray()
            .asList()
            .stream()
            .map(JsonElement::getAsJsonObject)
            .filter(
                line -> line.get("name").getAsString().startsWith("example.JoinBenchmark.join("))
            .toList();
    assertThat(lines).allMatch(line -> line.get("value").getAsDouble() == 0);
    assertThat(lines)
        .as("one list for each operation")
        .filteredOn(line -> line.get("after").getAsDouble() == 1)
        .map(line -> line.get("benchmark").getAsString())
        .containsOnly( // For ten strings, the list's array is also made once.
            "example.JoinBenchmark.join-ss-count=10", "example.JoinBenchmark.join-ss-count=20");

    // Ten more strings take over 480 bytes.
    String longer = "before/*=10.pb.gz after/*=20.pb.gz --fail-above ";
    assertThat(diff(1, longer + "100")).contains("above the limit of 100 B/op");
    assertThat(diff(0, longer + "10k")).containsPattern("B/op +grew");
  }

  private String diff(int status, String arguments) throws IOException, InterruptedException {
    String command = "unset JAVA_TOOL_OPTIONS; \"$JDK/bin/heapsampler\" diff " + arguments;
    try (Child child = Manual.run(folder, command)) {
      return child.finish(status);
    }
  }

  @Test
  void aForkedJvmWithoutTheSamplerIsRefusedBeforeAnyBenchmarkRuns() throws Exception {
    assertThat(jmh(Build.JDK, 1, "-jvm " + Build.java(Build.STOCK_JDK), "-prof heapsampler"))
        .contains("has no heap sampler", "make jdk")
        .doesNotContain("Iteration", "\tat ");
  }

  @ParameterizedTest
  @CsvSource({"rate=fast, rate", "rat=1k, Unknown option \"rat\"", "dir=/dev/null/x, dir="})
  void aWrongOptionIsRefusedBeforeAnyBenchmarkRuns(String option, String cause) throws Exception {
    assertThat(jmh(Build.JDK, 1, "-f 1", "-prof heapsampler:" + option))
        .contains(cause)
        .doesNotContain("Iteration", "\tat ");
  }

  private String jmh(Path jdk, int status, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Build.java(jdk), "-XX:TieredStopAtLevel=1"));
    // JMH's lock would fail this test while any other benchmark runs on the machine.
    command.addAll(List.of("-Djmh.ignoreLock=true", "-Djmh.blackhole.autoDetect=false"));
    command.addAll(List.of("-jar", projects.resolve("jmh/target/benchmarks.jar").toString()));
    command.addAll(List.of(String.join(" ", options).split(" ", -1)));
    try (Child child = new Child(new ProcessBuilder(command).directory(folder.toFile()))) {
      return child.finish(status);
    }
  }

  private Path file(String end) {
    return folder.resolve("heapsampler-results/example.JoinBenchmark.join-ss-" + end);
  }

  private static double score(JsonObject metrics, String label) {
    return metrics.getAsJsonObject(label).get("score").getAsDouble();
  }
}
