// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.heapsampler.cli.programs.Service;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  @TempDir static Path folder;

  @BeforeAll
  static void record() throws Exception {
    // Without escape analysis every run allocates the same, whatever has been compiled by then.
    Running.finish(
            Tool.java(
                folder,
                "-XX:+UseSerialGC",
                "-XX:-DoEscapeAnalysis",
                "-Xmn16m",
                Tool.program(Service.class, folder)))
        .expect(0);
  }

  private static Path file(String name) {
    return folder.resolve(name + ".pb.gz");
  }

  private static Result diff(String before, String after, String... options) {
    return Tool.call("diff", file(before), file(after), "--type", "alloc_space", options);
  }

  private static boolean isSignificant(JsonObject entry) {
    return entry.get("significant").getAsBoolean();
  }

  /** A pair raises a false alarm once in 100 at most, so four of eight do 7 times in 10 million. */
  @Test
  void twoRunsOfOneProgramDoNotDiffer() {
    List<String> outputs =
        IntStream.range(0, Service.RUNS / 2)
            .mapToObj(i -> diff("same-" + 2 * i, "same-" + (2 * i + 1)).expect(0).out())
            .toList();

    assertThat(outputs)
        .filteredOn(out -> out.contains("No line changed by more than the noise."))
        .hasSizeGreaterThanOrEqualTo(5)
        .allSatisfy(
            out ->
                assertThat(out).containsPattern("noise +.*Service.render").doesNotContain("grew"));
  }

  /** The site has 23,500 samples, so 10% is 11 standard deviations, and the margin is under 4. */
  @Test
  void plantedRegressionComesFirst() {
    JsonObject first = diff("same-0", "worse", "--json").json().get(0);

    assertThat(Result.name(first)).contains("Service.render(Service.java:");
    assertThat(isSignificant(first)).isTrue();
    assertThat(first.get("value").getAsDouble() / (1024.0 * Service.PAGES))
        .isCloseTo(0.1, within(0.05));
    assertThat(diff("worse", "same-0").expect(0).out()).containsPattern("shrank +.*Service.render");
  }

  /** The total grows by 19.5 MiB, or 8.4%, with a standard deviation of 1.9 MiB, or 0.8%. */
  @ParameterizedTest
  @CsvSource({"5m, 1", "2%, 1", "' 2 % ', 1", "5MB, 1", "30m, 0", "12%, 0", "0.5g, 0"})
  void failsOnlyWhenGrowthLessItsMarginIsAboveTheLimit(String limit, int status) {
    Result result = diff("same-0", "worse", "--fail-above", limit).expect(status);

    assertThat(result.err().contains("grew by at least")).isEqualTo(status == 1);
  }

  @Test
  void saysWhenThereAreTooFewSamples() {
    assertThat(diff("same-0", "coarse").expect(0).err()).contains("too few samples");
    assertThat(diff("same-0", "same-1").expect(0).err()).isEmpty();
  }

  /** A growth of 1% is within the margin of either profile, but they share all the old samples. */
  @Test
  void samplesThatTwoProfilesShareCancel() {
    JsonObject late = Tool.call("top", file("late"), "--json").json().get(0);
    JsonObject change =
        Tool.call("diff", file("early"), file("late"), "--json").entry(Result.name(late));

    assertThat(late.get("margin").getAsLong()).isGreaterThan(1000 * 1024);
    assertThat(isSignificant(change)).isTrue();
    assertThat(diff("late", "late", "--json").json())
        .isNotEmpty()
        .allSatisfy(entry -> assertThat(entry.get("value").getAsLong()).isZero());
  }

  @Test
  void topNamesTheApplicationsLineBehindTheJdks() {
    String top = Tool.call("top", file("same-0"), "--type", "alloc_space").expect(0).out();

    assertThat(top)
        .containsPattern(
            "\\d MiB +± [\\d.]+ .iB +[\\d.]+% +\\S*Service.parse\\(Service.java:\\d+\\) +int\\[] via Arrays.copyOf");
  }
}
