// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/**
 * Does the same work many times, each under a recording of its own. Usage: FOLDER. Writes {@code
 * same-N} for each run, {@code worse} with 10% more at one site, {@code coarse} with few samples,
 * and {@code early} and {@code late} of one recording.
 */
public final class Service {
  public static final int RUNS = 16;
  public static final int PAGES = 200_000;

  private static final List<Object> kept = new ArrayList<>();
  static volatile Object sink;

  private Service() {}

  private static void render(int pages) {
    for (int i = 0; i < pages; i++) {
      sink = new byte[1008];
    }
  }

  private static void parse() {
    for (int i = 0; i < 10_000; i++) {
      sink = Arrays.copyOf(new int[4], 500);
      sink = new long[100];
      sink = new char[300];
      sink = "x".repeat(700);
      sink = new Object[40];
    }
  }

  private static void remember(int count) {
    for (int i = 0; i < count; i++) {
      kept.add(new long[126]);
    }
  }

  private static void record(Path folder, String name, String rate, int pages) throws IOException {
    try (Recording recording =
        HeapSampler.inThisJvm().start(RecordingOptions.defaults().rate(rate))) {
      parse();
      render(pages);
      recording.stop();
      save(recording, folder, name);
    }
  }

  private static void save(Recording recording, Path folder, String name) throws IOException {
    Files.write(folder.resolve(name + ".pb.gz"), recording.dump(DumpOptions.defaults()));
  }

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    record(folder, "warm-up", "8k", 1);
    for (int run = 0; run < RUNS; run++) {
      record(folder, "same-" + run, "8k", PAGES);
    }
    record(folder, "worse", "8k", PAGES + PAGES / 10);
    record(folder, "coarse", "16m", PAGES);

    Recording recording = HeapSampler.inThisJvm().start(RecordingOptions.defaults().rate("8k"));
    remember(100_000);
    save(recording, folder, "early");
    remember(1000);
    save(recording, folder, "late");
  }
}
