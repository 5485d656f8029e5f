// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.cli.programs.KnownTruth;
import org.heapsampler.pprof.Pprof;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A profile with exact counts, fresh from the JVM and as release 0.1.0 stored it. */
class KnownTruthTest {
  private static final String SITE = KnownTruth.CLASS + "." + KnownTruth.METHOD;
  private static final long KEPT = KnownTruth.KEPT;
  private static final long SIZE = KnownTruth.ARRAY_BYTES;
  private static final long SURVIVED = KEPT + KnownTruth.DROPPED_LATER;
  private static final long ALLOCATED = SURVIVED + KnownTruth.GARBAGE + KnownTruth.RECENT;

  /** In the order of the sample types. */
  private static final List<Long> TRUTH =
      List.of(
          ALLOCATED,
          ALLOCATED * SIZE,
          KEPT,
          KEPT * SIZE,
          KEPT * SIZE,
          KnownTruth.RECENT * SIZE,
          SURVIVED * SIZE,
          SURVIVED * SIZE);

  @TempDir static Path folder;
  private static Path fresh;

  @BeforeAll
  static void record() throws Exception {
    fresh = folder.resolve("fresh.pb.gz");
    // A young generation so large that only the program's own two collections run.
    Running.finish(
            Tool.java(
                folder, "-XX:+UseSerialGC", "-Xmn200m", Tool.program(KnownTruth.class, fresh)))
        .expect(0);
  }

  static Stream<Path> profiles() {
    return Stream.of(fresh, Tool.FORMAT_1);
  }

  @Test
  void generatedParserAloneFindsTheTrueValuesAndNames() throws IOException {
    Pprof.Profile profile = Tool.parse(fresh);
    Function<Long, String> string = index -> profile.getStringTable(index.intValue());
    Map<Long, String> functions = new HashMap<>();
    profile.getFunctionList().forEach(f -> functions.put(f.getId(), string.apply(f.getName())));
    Map<Long, String> locations = new HashMap<>();
    profile
        .getLocationList()
        .forEach(l -> locations.put(l.getId(), functions.get(l.getLine(0).getFunctionId())));
    List<Pprof.Sample> ours =
        profile.getSampleList().stream()
            .filter(sample -> SITE.equals(locations.get(sample.getLocationId(0))))
            .toList();

    assertThat(profile.getSampleTypeList())
        .map(type -> string.apply(type.getType()))
        .containsExactly(
            "alloc_objects",
            "alloc_space",
            "inuse_objects",
            "inuse_space",
            "reachable_space",
            "recent_space",
            "survived_space",
            "peak_space");
    assertThat(string.apply(profile.getDefaultSampleType())).isEqualTo("inuse_space");
    assertThat(
            IntStream.range(0, 8).mapToLong(i -> ours.stream().mapToLong(s -> s.getValue(i)).sum()))
        .isEqualTo(TRUTH);
    assertThat(ours)
        .allSatisfy(
            sample ->
                assertThat(sample.getLabelList())
                    .map(label -> string.apply(label.getStr()))
                    .contains("byte[]", KnownTruth.THREAD));
  }

  @ParameterizedTest
  @MethodSource("profiles")
  void modelHasTheTrueValuesAndLabels(Path file) throws IOException {
    Profile profile = Profile.read(file).filter(row -> row.stack().get(0).method().equals(SITE));

    assertThat(profile.types()).map(profile::total).isEqualTo(TRUTH);
    assertThat(profile.comment("heapsampler_format")).contains("1");
    assertThat(profile.recordingId()).isPresent();
    assertThat(profile.rows())
        .allSatisfy(
            row -> {
              assertThat(row.thread()).contains(KnownTruth.THREAD);
              assertThat(row.objectBytes()).isEqualTo(SIZE);
              assertThat(row.weight()).isEqualTo(1);
              assertThat(row.ageMillis().isPresent()).isEqualTo(row.value(ALLOC_SPACE) == 0);
              assertThat(row.stack().get(0).systemName()).isEqualTo(SITE + "()Ljava/lang/Object;");
              assertThat(row.stack().get(0).line()).isPositive();
              assertThat(row.stack().get(row.depth() - 1).method()).endsWith("KnownTruth.main");
            });
  }

  @ParameterizedTest
  @MethodSource("profiles")
  void topGroupsInEveryWay(Path file) {
    for (String grouping : List.of("method", "line", "caller")) {
      JsonObject first = Tool.call("top", file, "--by", grouping, "--json").json().get(0);
      assertThat(Result.name(first)).startsWith(SITE);
      assertThat(first.get("value").getAsLong()).isEqualTo(KEPT * SIZE);
      assertThat(first.get("margin").getAsLong()).isZero();
    }
    Map.of(
            "class",
            "byte[]",
            "package",
            "[unnamed package]",
            "thread",
            KnownTruth.THREAD,
            "holder",
            KnownTruth.class.getName() + ".kept")
        .forEach(
            (grouping, name) ->
                assertThat(
                        Result.name(
                            Tool.call("top", file, "--by", grouping, "--json").json().get(0)))
                    .isEqualTo(name));
  }

  @Test
  void topByClassGivesCountsBytesAndAges() {
    JsonObject instance =
        Tool.call("top", fresh, "--by", "class", "--json").entry(KnownTruth.CLASS);

    assertThat(List.of("alloc_objects", "alloc_space", "inuse_objects", "inuse_space"))
        .map(key -> instance.get(key).getAsLong())
        .containsExactly(1L, 16L, 1L, 16L);
    assertThat(instance.get("median_age_millis").getAsLong()).isPositive();
    assertThat(Tool.call("top", fresh, "--by", "class").expect(0).out())
        .containsPattern("ALLOCATED +OBJECTS +LIVE +OBJECTS +YOUNGEST +MEDIAN +OLDEST +CLASS");
  }

  @Test
  void recordingsAreSummedButNoneTwice() {
    assertThat(
            Tool.call("top", fresh, fresh, folder, "--json").entry(SITE).get("value").getAsLong())
        .isEqualTo(KEPT * SIZE);
    // By method, since the stored profile has the line numbers of its day.
    assertThat(
            Tool.call("top", fresh, Tool.FORMAT_1, "--by", "method", "--json")
                .entry(SITE)
                .get("value")
                .getAsLong())
        .isEqualTo(2 * KEPT * SIZE);
  }

  @Test
  void namesReachAnyTerminalAsText() throws Exception {
    ProcessBuilder top = Tool.launcher(folder, "top", fresh, "--by", "thread");
    top.environment().put("LC_ALL", "C");

    assertThat(Running.finish(top).expect(0).out())
        .contains("работник 🧵 \"1\" -> \\u001b[2J")
        .doesNotContain("\u001b");
  }

  @ParameterizedTest
  @MethodSource("profiles")
  void collapsedStacksAreDistinctAndAddUp(Path file) throws IOException {
    List<String> lines =
        Tool.call("convert", file, "--to", "collapsed", "--type", "alloc_space")
            .expect(0)
            .out()
            .lines()
            .toList();

    assertThat(lines).map(line -> line.substring(0, line.lastIndexOf(' '))).doesNotHaveDuplicates();
    assertThat(
            lines.stream()
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum())
        .isEqualTo(Profile.read(file).total(ALLOC_SPACE));
    assertThat(lines)
        .contains(
            "%s.main;%s.get;%s;byte[] %d"
                .formatted(
                    KnownTruth.class.getName(), KnownTruth.CLASS, SITE, KnownTruth.GARBAGE * SIZE));
  }
}
