// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.cli.WarehouseSeries.PREFIX;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.cli.programs.Child;
import org.heapsampler.cli.programs.Warehouse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that take censuses, on one JVM whose heap was filled before they came. */
class LiveCensusTest {
  @TempDir static Path home;
  private static Running target;
  @TempDir Path folder;

  @BeforeAll
  static void serve() throws Exception {
    target = new Running(Tool.java(home, "-Xmx1g", Tool.program(Warehouse.class)));
    target.awaitOutput("ready");
  }

  @AfterAll
  static void end() throws IOException {
    target.close();
  }

  private Result launch(String command, Object... options) throws Exception {
    return Running.finish(Tool.launcher(folder, command, target.pid(), options)).expect(0);
  }

  @Test
  void censusWritesItsFileAndPrintsItTheSameLater() throws Exception {
    String printed = launch("census").out();

    Path file = folder.resolve(Tool.fileNames(folder).get(0));
    assertThat(file.getFileName().toString()).startsWith("census-" + target.pid() + "-");
    assertThat(printed)
        .contains(PREFIX + ".orders", PREFIX + ".cache")
        .isEqualTo(Tool.call("census", file).out() + "Wrote " + file + "\n");
  }

  @Test
  void incompleteCensusSaysSoAndGivesNoVerdict() throws Exception {
    Path cut = folder.resolve("cut.pb.gz");
    Path whole = folder.resolve("whole.pb.gz");
    Running.until(
        "a census that takes over a millisecond",
        () ->
            Tool.call("census", target.pid(), "--paths-limit", "1ms", "-o", cut)
                .expect(0)
                .out()
                .contains("incomplete"));
    Tool.call("census", target.pid(), "-o", whole).expect(0);

    assertThat(Tool.call("census", cut).out()).contains("--paths-limit").doesNotContain("garbage");
    assertThat(Tool.call("leaks", folder).expect(0).out())
        .contains("Cannot tell", "leaves out one census");
    assertThat(
            Tool.call("diff", cut, whole, "--by", "class", "--json")
                .entry("$Order")
                .get("margin")
                .getAsLong())
        .isPositive();
  }

  @Test
  void recordNamesALeakFromBeforeTheAttachAndClearsAFullCache() throws Exception {
    Path file = folder.resolve("p.pb.gz");
    Path start = folder.resolve("p.census-start.pb.gz");
    Path end = folder.resolve("p.census-end.pb.gz");
    // The censuses then show 1 MiB of new orders, and about ten times as much is replaced.
    Running.until(
        "a recording during which the warehouse has worked",
        () -> {
          launch("record", "--for", "1.9s", "--paths", "--paths-limit", "1h", "-o", file);
          return Tool.call("diff", start, end, "--fail-above", "1m").status() == 1;
        });

    List<JsonObject> suspects = Tool.call("leaks", file, "--json").json();
    assertThat(suspects)
        .map(each -> each.get("holder").getAsString())
        .containsExactly(PREFIX + ".orders");
    assertThat(suspects.get(0).get("value").getAsLong()).isGreaterThan(50_000L * Warehouse.PARCEL);
    assertThat(Tool.call("leaks", file).out()).contains("The censuses cover the whole heap");

    launch("record", "--for", "100ms", "-o", file);
    assertThat(Tool.call("leaks", file).out())
        .as("with the censuses of another recording")
        .doesNotContain("The censuses");
  }

  @Test
  void recordWritesAFileForEachKind() throws Exception {
    launch(
        "record",
        "--for",
        "600ms",
        "--event",
        "heap,census",
        "--paths-limit",
        "1h",
        "-o",
        "out.pb.gz");

    assertThat(Tool.fileNames(folder)).containsExactly("out.census.pb.gz", "out.heap.pb.gz");
    assertThat(Profile.read(folder.resolve("out.census.pb.gz")).earlier())
        .isNotEmpty()
        .allMatch(Profile::isCensus);
  }

  @Test
  void runKeepsTheCensusOfAnOutOfMemoryError() throws Exception {
    Result result =
        Running.finish(
            Tool.launcher(
                folder,
                "run",
                "--event",
                "heap,census",
                "--paths-limit",
                "1h",
                "-o",
                "out.pb.gz",
                "--",
                "java",
                "-Xmx32m",
                Tool.program(Child.class, "fill")));

    assertThat(Tool.fileNames(folder))
        .contains("out.census.oom.pb.gz", "out.heap.oom.pb.gz")
        .allMatch(name -> name.startsWith("out."));
    assertThat(result.err()).contains("Census of process", "Child.kept");
    assertThat(Tool.call("leaks", folder.resolve("out.census.oom.pb.gz")).out())
        .contains("Child.kept", "the heap is full");
  }
}
