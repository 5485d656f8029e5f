// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.heapsampler.api.SampleType;
import org.heapsampler.cli.programs.Shapes;
import org.heapsampler.pprof.Pprof;

/**
 * The profiles of {@link Shapes}, with neither chance nor the machine's load in them.
 *
 * <p>What is allocated, what stays alive and what holds it come from a real JVM that samples every
 * allocation. The two inputs that differ from run to run are then made repeatable: time counts the
 * program's ticks, and a seeded generator draws the samples.
 */
final class ShapeSeries {
  private static final long TICK_MILLIS = 30;
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  private static final SampleType[] COLUMNS = SampleType.ofHeapProfile().toArray(SampleType[]::new);

  /** The rows that differ only in their age by the wall clock. */
  private record Group(List<Long> stack, List<Pprof.Label> labels, boolean live) {}

  private final List<Pprof.Profile> dumps = new ArrayList<>();

  /** The young generation is so large that the dumps' collections are the only ones it needs. */
  ShapeSeries(String collector, Path scratch) throws Exception {
    Running.finish(
            Tool.java(
                scratch,
                "-XX:+Use" + collector + "GC",
                "-Xms768m",
                "-Xmx768m",
                "-Xmn400m",
                "-XX:TieredStopAtLevel=1",
                Tool.program(Shapes.class, scratch)))
        .expect(0);
    for (int dump = 1; dump <= Shapes.DUMPS; dump++) {
      Path file = scratch.resolve(dump + ".pb.gz");
      dumps.add(Tool.parse(file));
      Files.delete(file);
    }
  }

  /** Writes {@code 1.pb} to {@code 8.pb}, as a recording at this rate might have seen them. */
  Path sample(long rate, long seed, Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int dump = 1; dump <= Shapes.DUMPS; dump++) {
      long millis = dump * TICK_MILLIS * Shapes.TICKS / Shapes.DUMPS;
      Pprof.Profile.Builder profile = dumps.get(dump - 1).toBuilder();
      setClock(profile, millis);
      drawSamples(profile, millis, rate, seed);
      Files.write(folder.resolve(dump + ".pb"), profile.build().toByteArray());
    }
    return folder;
  }

  private static void setClock(Pprof.Profile.Builder profile, long millis) {
    Instant now = START.plusMillis(millis);
    profile.setTimeNanos(Duration.between(Instant.EPOCH, now).toNanos());
    profile.setDurationNanos(Duration.ofMillis(millis).toNanos());
    Map<String, Object> times =
        Map.of(
            "recording_start",
            START,
            "last_whole_heap_collection",
            now,
            "last_whole_heap_collection_millis",
            millis,
            "samples",
            millis,
            "samples_over_time",
            "none",
            "sampling_millis",
            millis);
    for (long comment : profile.getCommentList()) {
      String key = profile.getStringTable((int) comment).split(":", 2)[0];
      if (times.containsKey(key)) {
        profile.setStringTable((int) comment, key + ": " + times.get(key));
      }
    }
  }

  private static void drawSamples(
      Pprof.Profile.Builder profile, long millis, long rate, long seed) {
    List<String> strings = List.copyOf(profile.getStringTableList());
    long ageKey = strings.indexOf("age");
    Map<Long, Long> addresses =
        profile.getLocationList().stream()
            .collect(toMap(Pprof.Location::getId, Pprof.Location::getAddress));
    Map<Group, long[]> groups = groups(profile.getSampleList(), ageKey);
    profile.clearSample().setPeriod(rate);
    groups.forEach(
        (group, exact) -> {
          Pprof.Sample.Builder row = Pprof.Sample.newBuilder().addAllLocationId(group.stack);
          Map<String, Pprof.Label> labels = new LinkedHashMap<>();
          group.labels.forEach(label -> labels.put(strings.get((int) label.getKey()), label));
          long tick = Long.parseLong(strings.get((int) labels.get("thread").getStr()));
          labels.put("rate", labels.get("rate").toBuilder().setNum(rate).build());
          row.addAllLabel(labels.values());
          if (group.live) {
            row.addLabelBuilder().setKey(ageKey).setNum(millis - tick * TICK_MILLIS);
          }
          // The same objects get the same draws in every dump, as real samples stay samples.
          String className = strings.get((int) labels.get("class").getStr());
          long objectsSeed =
              Objects.hash(
                  seed, group.stack.stream().map(addresses::get).toList(), className, tick);
          row.addAllValue(estimates(exact, labels.get("bytes").getNum(), rate, objectsSeed));
          if (row.getValueList().stream().anyMatch(value -> value != 0)) {
            profile.addSample(row);
          }
        });
  }

  private static Map<Group, long[]> groups(List<Pprof.Sample> rows, long ageKey) {
    Map<Group, long[]> groups = new LinkedHashMap<>();
    for (Pprof.Sample row : rows) {
      List<Pprof.Label> labels =
          row.getLabelList().stream().filter(label -> label.getKey() != ageKey).toList();
      Group group = new Group(row.getLocationIdList(), labels, labels.size() < row.getLabelCount());
      long[] sums = groups.computeIfAbsent(group, unused -> new long[COLUMNS.length]);
      Arrays.setAll(sums, column -> sums[column] + row.getValue(column));
    }
    return groups;
  }

  private static List<Long> estimates(long[] exact, long size, long rate, long seed) {
    double chance = rate == 0 ? 1 : -Math.expm1(-(double) size / rate);
    List<Long> values = new ArrayList<>();
    for (int column = 0; column < COLUMNS.length; column++) {
      long unit = COLUMNS[column].countsBytes() ? size : 1;
      long objects = Math.round((double) exact[column] / unit);
      long samples =
          new SplittableRandom(seed).doubles(objects).filter(draw -> draw < chance).count();
      values.add(Math.round(samples * unit / chance));
    }
    return values;
  }
}
