// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The Maven projects among the examples are built by {@link MavenProjectsTest}. */
class ExamplesTest {
  /** Runs the JUnit example, first as it is and then with skipping chosen. */
  static final class JUnitRuns {
    private JUnitRuns() {}

    public static void main(String[] arguments) {
      for (String skip : new String[] {"false", "true"}) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
            .execute(
                LauncherDiscoveryRequestBuilder.request()
                    .selectors(DiscoverySelectors.selectClass("example.AllocationTest"))
                    .configurationParameter("heapsampler.skipIfUnavailable", skip)
                    .build(),
                listener);
        TestExecutionSummary summary = listener.getSummary();
        System.out.printf(
            "skip=%s: %d started, %d aborted, failures %s%n",
            skip,
            summary.getTestsStartedCount(),
            summary.getContainersAbortedCount() + summary.getTestsAbortedCount(),
            summary.getFailures().stream().map(each -> each.getException().getMessage()).toList());
      }
    }
  }

  @Test
  void theApiExampleFindsItsOwnLine() throws Exception {
    try (Child example = Manual.run(Build.ROOT, Manual.block("TopSites.java"))) {
      assertThat(example.finish(0)).contains("most from TopSites.main(TopSites.java:");
    }
  }

  @Test
  void theServiceExampleShowsItsLeak(@TempDir Path scratch) throws Exception {
    String serve = Manual.block("LeakyService.java").replace("6060", "0");
    try (Child service = Manual.run(Build.ROOT, serve)) {
      String url = service.awaitLine("heapsampler-agent: serving ");
      String read = Manual.block("go tool pprof").replace("http://127.0.0.1:6060/", url);
      // pprof fails once the service has ended, which ends this loop too.
      for (String top = ""; !top.contains("LeakyService.openSession"); ) {
        Thread.sleep(500);
        try (Child pprof = Manual.run(scratch, read)) {
          top = pprof.finish(0);
        }
      }
      assertThat(service.isAlive()).isTrue();
    }
  }

  @Test
  void onAStockJvmTheJUnitExampleFailsWithTheRemedyOrIsSkipped() throws Exception {
    String classPath = System.getProperty("java.class.path");
    try (Child runs = Child.java(Build.STOCK_JDK, "-cp", classPath, JUnitRuns.class.getName())) {
      assertThat(runs.finish(0))
          .containsPattern("skip=false: 0 started, 0 aborted, failures .*no heap sampler.*make jdk")
          .contains("skip=true: 0 started, 1 aborted, failures []");
    }
  }

  @Test
  void theLibrariesHaveJavadoc() throws IOException {
    assumeTrue(System.getProperty("quick") == null, "-Dquick leaves out Javadoc");
    var pages = Map.of("api", "HeapSampler", "jmh", "HeapSamplerProfiler", "junit", "HeapProbe");
    for (Map.Entry<String, String> page : pages.entrySet()) {
      String javadoc = "../%1$s/target/heapsampler-%1$s-javadoc.jar".formatted(page.getKey());
      try (JarFile jar = new JarFile(javadoc)) {
        String file = "org/heapsampler/" + page.getKey() + "/" + page.getValue() + ".html";
        assertThat(jar.getEntry(file)).as(file).isNotNull();
      }
    }
  }
}
