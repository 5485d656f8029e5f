// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.heapsampler.agent.Launcher;
import org.heapsampler.api.Profile;
import org.heapsampler.bench.probe.Stopwatch;
import org.heapsampler.bench.workloads.Program;
import org.heapsampler.bench.workloads.Workload;
import org.heapsampler.junit.HeapProbe;
import org.heapsampler.junit.HeapSamplerExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** What the HTTP agent, the JUnit extension and the JMH profiler cost, as their users call them. */
final class IntegrationsSection implements Section {
  private static final String FIRST = "first";
  private static final String LATER = "later";
  private static final String ROWS = "rows";
  private static final String CUT_ROWS = "cut rows";

  @Override
  public String name() {
    return "integrations";
  }

  @Override
  public void run(Bench bench) throws Exception {
    Table scrapes =
        bench
            .report()
            .table(
                "A scrape of `/debug/pprof/heap`, in ms",
                "Program",
                "Rows recorded",
                "Rows served",
                "First",
                "Later");
    Estimate usual = scrape(bench, scrapes, Workload.H2, 20, bench.repetitions(40));
    bench.report().atMost("A scrape of a usual service (H2)", usual, 100, "ms");
    scrape(bench, scrapes, Workload.JAVAC, 10, bench.repetitions(3));

    Readings tests = bench.probe(List.of(), JUnitProbe.class, bench.repetitions(30));
    bench
        .report()
        .atMost("What the JUnit extension adds to a test", tests.estimate(LATER), 20, "ms");
    Table once = bench.report().table("What is added once, in ms", "By", "To", "Time");
    once.row("The JUnit extension", "a JVM's first test", tests.estimate(FIRST).format(""));
    once.row("`-prof heapsampler`", "a fork of 5 iterations", jmhExtraMillis(bench).format(""));
  }

  /** At a rate of 4k, each second of work fills the recording as two minutes do by default. */
  private static Estimate scrape(Bench bench, Table table, Workload program, int units, int scrapes)
      throws IOException, InterruptedException, URISyntaxException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path jar = Path.of(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> agent = List.of("-javaagent:" + jar + "=rate=4k,port=" + port);
    Readings readings = bench.probe(agent, ScrapeProbe.class, program, units, port, scrapes);
    table.row(
        program.word(),
        "%,.0f".formatted(readings.max(ROWS)),
        "%,.0f".formatted(readings.max(CUT_ROWS)),
        readings.estimate(FIRST).format(""),
        readings.estimate(LATER).format(""));
    return readings.estimate(LATER);
  }

  private static Estimate jmhExtraMillis(Bench bench) throws IOException, InterruptedException {
    Path classes = Files.createDirectories(bench.scratch().resolve("jmh"));
    String classPath = classes + ":" + System.getProperty("java.class.path");
    Path source = bench.root().resolve("examples/jmh/src/main/java/example/JoinBenchmark.java");
    String bin = bench.jdk() + "/bin/";
    bench.run(
        List.of(bin + "javac", "-proc:full", "-cp", classPath, "-d", "" + classes, "" + source));
    List<String> plain =
        Stream.concat(
                Stream.of(bin + "java", "-cp", classPath, "org.openjdk.jmh.Main"),
                Stream.of("-f 1 -wi 0 -i 5 -r 50ms -p count=1000".split(" ")))
            .toList();
    List<String> profiled =
        Stream.concat(plain.stream(), Stream.of("-prof", "heapsampler")).toList();
    List<Double> extra = new ArrayList<>();
    while (extra.size() < bench.repetitions(3)) {
      extra.add(bench.millis(profiled) - bench.millis(plain));
    }
    return Estimate.of(extra);
  }

  static final class ScrapeProbe {
    private ScrapeProbe() {}

    public static void main(String[] arguments) throws Exception {
      Program program = Workload.valueOf(arguments[0]).create();
      program.run(0, Integer.parseInt(arguments[1]));
      String agent = "http://127.0.0.1:" + arguments[2];
      fetch(agent + "/status");
      // Else the recording would fill with the agent's own allocations, at this fine rate.
      var stop = (HttpURLConnection) URI.create(agent + "/stop").toURL().openConnection();
      stop.setRequestMethod("POST");
      stop.getInputStream().close();
      for (int scrape = 0; scrape <= Integer.parseInt(arguments[3]); scrape++) {
        long start = System.nanoTime();
        fetch(agent + "/debug/pprof/heap");
        Readings.emit(scrape == 0 ? FIRST : LATER, (System.nanoTime() - start) / 1e6);
      }
      Readings.emit(ROWS, Profile.read(fetch(agent + "/heap.pb.gz")).rows().size());
      Readings.emit(CUT_ROWS, Profile.read(fetch(agent + "/debug/pprof/heap")).rows().size());
    }

    private static byte[] fetch(String url) throws IOException {
      try (InputStream in = URI.create(url).toURL().openStream()) {
        return in.readAllBytes();
      }
    }
  }

  /** Runs a test class with the extension and the same without, in turns, through JUnit. */
  static final class JUnitProbe {
    private JUnitProbe() {}

    static String work() {
      return String.join(",", Stream.iterate(0, i -> i + 1).limit(100).map(i -> "" + i).toList());
    }

    static final class Plain {
      @Test
      void test() {
        assertThat(work()).isNotEmpty();
      }
    }

    @ExtendWith(HeapSamplerExtension.class)
    static final class Probed {
      @Test
      void test(HeapProbe heap) {
        assertThat(heap.allocatedBy(JUnitProbe::work)).hasAtMostBytes(1 << 20);
      }
    }

    public static void main(String[] arguments) {
      millis(Plain.class);
      for (int run = 0; run <= Integer.parseInt(arguments[0]); run++) {
        Readings.emit(run == 0 ? FIRST : LATER, millis(Probed.class) - millis(Plain.class));
      }
    }

    private static double millis(Class<?> test) {
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      var request =
          LauncherDiscoveryRequestBuilder.request()
              .selectors(DiscoverySelectors.selectClass(test))
              .build();
      double millis = Stopwatch.millis(() -> LauncherFactory.create().execute(request, listener));
      assertThat(listener.getSummary().getTestsSucceededCount()).isOne();
      return millis;
    }
  }
}
