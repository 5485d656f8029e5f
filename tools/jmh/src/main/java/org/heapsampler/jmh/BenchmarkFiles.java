// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.heapsampler.analysis.Report;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileWriter;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.ProfilerException;

/** Writes the profile and the report of one benchmark with one set of parameters. */
final class BenchmarkFiles {
  /** What is alive at the ends of several iterations has no meaningful sum. */
  private static final List<SampleType> TYPES =
      List.of(SampleType.ALLOC_OBJECTS, SampleType.ALLOC_SPACE, SampleType.SURVIVED_SPACE);

  private static final int MAX_NAME_LENGTH = 200;

  private BenchmarkFiles() {}

  /** Fails before a benchmark has run in vain. */
  static void prepare(Path folder) throws ProfilerException {
    try {
      Files.delete(Files.createTempFile(Files.createDirectories(folder), null, null));
    } catch (IOException e) {
      throw new ProfilerException("heapsampler: dir=" + folder + " cannot be written to: " + e);
    }
  }

  /** Returns a text that names the files. */
  static String write(Path folder, BenchmarkParams benchmark, List<Iteration> iterations)
      throws IOException {
    StringBuilder title = new StringBuilder(benchmark.getBenchmark());
    title.append('-').append(benchmark.getMode().shortLabel());
    for (String key : benchmark.getParamsKeys()) {
      title.append('-').append(key).append('=').append(benchmark.getParam(key));
    }
    String name = fileName(title.toString());
    Path profile = Files.createDirectories(folder).resolve(name + ".pb.gz");
    Path report = folder.resolve(name + ".html");
    merge(iterations, title.toString(), profile);
    try (Writer out = Files.newBufferedWriter(report, UTF_8)) {
      Report.of(title.toString(), List.of(Profile.read(profile))).write(out);
    }
    return "Profile: " + profile + "\nReport:  " + report;
  }

  /** A parameter may be any text. If it has to be changed or cut, a hash keeps the names apart. */
  static String fileName(String title) {
    String safe = title.replaceAll("[^\\w.=-]", "_");
    if (safe.equals(title) && safe.length() <= MAX_NAME_LENGTH) {
      return safe;
    }
    return safe.substring(0, Math.min(safe.length(), MAX_NAME_LENGTH))
        + "-"
        + HexFormat.of().toHexDigits(title.hashCode());
  }

  private static void merge(List<Iteration> iterations, String title, Path file)
      throws IOException {
    try (ProfileWriter writer =
        new ProfileWriter(Files.newOutputStream(file), TYPES, SampleType.ALLOC_SPACE)) {
      Duration duration = Duration.ZERO;
      Profile last = null;
      for (Iteration iteration : iterations) {
        last = iteration.profile();
        duration = duration.plus(last.duration());
        for (Row row : last.rows()) {
          writer.add(row);
        }
      }
      Objects.requireNonNull(last);
      List<String> comments =
          List.of(
              "benchmark: " + title,
              "iterations: " + iterations.size(),
              "operations: " + iterations.stream().mapToLong(Iteration::operations).sum(),
              "recording_id: " + last.recordingId().orElseThrow(),
              "jvm: " + last.comment("jvm").orElseThrow(),
              "collector: " + last.comment("collector").orElseThrow());
      writer.describe(last.rate(), last.time(), duration, comments);
    }
  }
}
