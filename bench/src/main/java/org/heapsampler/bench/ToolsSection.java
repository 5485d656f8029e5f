// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.Row;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;

/** How long the heapsampler command takes, from process start, on two profiles of javac. */
final class ToolsSection implements Section {
  private static final int LARGE_STACKS = 500_000;
  private static final String USUAL = "usual.pb.gz";
  private static final String LARGE = "large.pb.gz";
  private static final String PAGE = "report.html";

  @Override
  public String name() {
    return "tools";
  }

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Report report = bench.report();
    Path launcher = bench.jdk().resolve("bin/heapsampler");
    if (!Files.exists(launcher)) {
      report.notMeasured(name(), "this JDK has no tools; `make jdk` adds them");
      return;
    }
    bench.probe(List.of("-XX:HeapSamplingMaxMemory=1g"), Probe.class);
    Table table =
        report.table(
            "The command on profiles of javac, in ms",
            "Command",
            stacksOf(bench, USUAL),
            stacksOf(bench, LARGE));

    for (String command :
        List.of("top --type alloc_space", "leaks", "diff " + USUAL, "report -o " + PAGE)) {
      Estimate usual = millis(bench, launcher.toString(), command + " " + USUAL);
      Estimate large =
          Estimate.exactly(bench.millis(command(launcher.toString(), command + " " + LARGE)));
      table.row("`" + command.split(" ", -1)[0] + "`", usual.format(""), large.format(""));
      if (command.startsWith("top")) {
        report.atMost("`top` on a usual profile", usual, 500, "ms");
        compareWithGo(bench, large, table);
      }
    }
    openReport(bench);
  }

  /**
   * Go is stopped once it has taken five times as long as we did: it would need most of a minute.
   */
  private static void compareWithGo(Bench bench, Estimate ours, Table table)
      throws InterruptedException {
    String measure = "`top` on 500,000 stacks against `go tool pprof -top`";
    String top = "tool pprof -top -sample_index=alloc_space ";
    long seconds = Math.round(Math.ceil(5 * bench.selection().effort() * ours.value() / 1000));
    try {
      Estimate usual = millis(bench, "go", top + USUAL);
      String bounded = "timeout " + seconds + " go " + top + LARGE + " || [ $? = 124 ]";
      double large = bench.millis(List.of("sh", "-c", bounded));
      String over = large >= 1000.0 * seconds ? "over " : "";
      table.row(
          "`go tool pprof -top`", usual.format(""), over + Estimate.exactly(large).format(""));
      double times = large / ours.value();
      String measured = String.format(Locale.ROOT, "%s%.1f times as fast", over, times);
      bench.report().holds(measure, measured, "at least 2 times", times >= 2);
    } catch (IOException e) {
      bench.report().notMeasured(measure, "`go tool pprof` does not run");
    }
  }

  /** A screenshot forces the page to be drawn. A blank page's time is the browser's own. */
  private static void openReport(Bench bench) throws InterruptedException {
    String measure = "Opening the report of 500,000 stacks in Chromium";
    String options =
        "--headless --disable-gpu --no-first-run --disable-background-networking"
            + " --disable-component-update --disable-sync --window-size=1500,1200"
            + " --user-data-dir=browser --screenshot=page.png "
            + (System.getProperty("user.name").equals("root") ? "--no-sandbox " : "");
    try {
      List<Double> readings = new ArrayList<>();
      bench.run(command("chromium", options + "about:blank"));
      for (int i = bench.repetitions(5); i > 0; i--) {
        double blank = bench.millis(command("chromium", options + "about:blank"));
        String page = bench.scratch().resolve(PAGE).toUri().toString();
        readings.add(bench.millis(command("chromium", options + page)) - blank);
      }
      bench.report().atMost(measure, Estimate.of(readings), 2000, "ms");
    } catch (IOException e) {
      bench.report().notMeasured(measure, "`chromium` does not run");
    }
  }

  private static Estimate millis(Bench bench, String program, String arguments)
      throws IOException, InterruptedException {
    List<Double> readings = new ArrayList<>();
    for (int i = bench.repetitions(5); i > 0; i--) {
      readings.add(bench.millis(command(program, arguments)));
    }
    return Estimate.of(readings);
  }

  private static List<String> command(String program, String arguments) {
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(List.of(arguments.split(" ", -1)));
    return command;
  }

  private static String stacksOf(Bench bench, String file) throws IOException {
    List<Row> rows = Profile.read(bench.scratch().resolve(file)).rows();
    long stacks = rows.stream().mapToLong(ToolsSection::stackHash).distinct().count();
    if (file.equals(LARGE) && stacks < LARGE_STACKS) {
      throw new IllegalStateException("javac gave only " + stacks + " stacks");
    }
    return String.format(Locale.ROOT, "%,d stacks", stacks);
  }

  private static long stackHash(Row row) {
    long hash = 0;
    for (int level = 0; level < row.depth(); level++) {
      hash = (hash + row.frameIndex(level) + 1) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }

  static final class Probe {
    private static final long LARGE_SAMPLES = 2_400_000;

    private Probe() {}

    /** Records the same work at the default rate and at a very fine one. */
    public static void main(String[] arguments) throws Exception {
      Program javac = Workload.JAVAC.create();
      HeapSampler sampler = HeapSampler.inThisJvm();
      try (Recording usual = sampler.start(RecordingOptions.defaults());
          Recording large = sampler.start(RecordingOptions.defaults().rate(256))) {
        for (int variant = 0; large.status().samples() < LARGE_SAMPLES; variant++) {
          javac.run(variant, 1);
        }
        large.stop();
        Files.write(Path.of(USUAL), usual.dump(DumpOptions.defaults()));
        Files.write(Path.of(LARGE), large.dump(DumpOptions.defaults()));
      }
    }
  }
}
