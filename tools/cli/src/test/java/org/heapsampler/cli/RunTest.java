// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.cli.programs.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  @TempDir Path folder;

  private ProcessBuilder run(Object... args) {
    return Tool.launcher(folder, "run", args);
  }

  private static List<String> child(Object... args) {
    return Stream.concat(Stream.of("java"), Tool.program(Child.class, args).stream()).toList();
  }

  /** Runs a script, for what only a shell can set up. There {@code $0} is the launcher. */
  private Result script(String script, Object... args) throws Exception {
    return Running.finish(Tool.process(folder, "bash", "-c", script, Tool.LAUNCHER, args));
  }

  @Test
  void writesAProfileAndPassesOnStatusOutputAndTheUsersOptions() throws Exception {
    ProcessBuilder run = run("--", child("exit", 7));
    run.environment().put("JAVA_TOOL_OPTIONS", "-Dgreeting=hello -XX:+UseParallelGC");
    Result result = Running.finish(run).expect(7);

    assertThat(result.out()).isEqualTo("hello\n");
    assertThat(result.err())
        .containsOnlyOnce("Picked up JAVA_TOOL_OPTIONS: -Dgreeting=hello -XX:+UseParallelGC\n")
        .contains("Child.keep(Child.java:");
    assertThat(Tool.fileNames(folder))
        .singleElement()
        .asString()
        .matches("heap-\\d+-[-_\\d]+\\.pb\\.gz");
    assertThat(result.err()).contains("Wrote " + folder.resolve(Tool.fileNames(folder).get(0)));
  }

  @Test
  void argumentsInputAndOpenFilesArriveUnchanged() throws Exception {
    Result result =
        script(
            """
            echo input | LC_ALL=C "$0" run sh -c 'cat; cat "$1"; shift; printf "<%s>" "$@" "$LC_ALL"' \\
              sh <(echo pipe) '' 'a  b' '*' '@file' --help -- $'\\xc3\\xa9' $'x\\ny'
            """);

    assertThat(result.expect(0).out())
        .isEqualTo("input\npipe\n<><a  b><*><@file><--help><--><é><x\ny><C>");
    assertThat(result.err()).contains("no profile: the command started no JVM");
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "INT, 130", "HUP, 129"})
  void signalReachesTheJvmWhichStillWritesItsProfile(String signal, int status) throws Exception {
    // Whatever started the tests may have left these signals ignored. setsid leaves its terminal.
    try (Running run =
        new Running(
            Tool.process(
                folder,
                "env",
                "--default-signal",
                "setsid",
                Tool.LAUNCHER,
                "run",
                "-o",
                "out.pb.gz",
                child("serve")))) {
      run.awaitOutput("ready");
      Running.signal("QUIT", run.pid());
      run.awaitOutput("Full thread dump");
      Running.signal(signal, run.pid());
      run.await().expect(status);
    }
    assertThat(Profile.read(folder.resolve("out.pb.gz")).comment("trigger")).contains("exit");
  }

  @Test
  void uncaughtExceptionStillLeavesAProfileInAnAwkwardFolder() throws Exception {
    Result result =
        script(
            "LC_ALL=C \"$0\" run --rate 0.25M --paths --paths-limit 1h -o $'a b,\\xd1\\x8f\\'/%p.pb.gz' -- \"$@\"; s=$?; \"$0\" top a*/ --by holder; exit $s",
            child("throw"));

    assertThat(result.expect(1).err()).contains("IllegalStateException: on purpose", "a b,я'/");
    assertThat(result.out()).contains("Child.kept");
  }

  @Test
  void crashLeavesTheLastSave() throws Exception {
    List<String> program = Tool.program(Child.class, "serve");
    try (Running run =
        new Running(
            run(
                "--save-every",
                "50ms",
                "-o",
                "out.pb.gz",
                "java",
                "-XX:-CreateCoredumpOnCrash",
                program))) {
      long pid = Long.parseLong(run.awaitOutput("(?<=ready )\\d+"));
      Running.until(
          "a save",
          () -> Tool.fileNames(folder).stream().anyMatch(name -> name.endsWith(".pb.gz")));
      Running.signal("SEGV", pid);

      Result result = run.await();
      assertThat(result.status()).isIn(1, 134);
      assertThat(result.out()).contains("A fatal error has been detected");
      assertThat(result.err()).contains("out.pb.gz (the last save: the JVM crashed");
    }
    assertThat(Profile.read(folder.resolve("out.pb.gz")).comment("trigger")).contains("interval");
  }

  @Test
  void outOfMemoryNamesTheAllocation() throws Exception {
    Result result =
        Running.finish(
            run(
                "-o",
                "out.pb.gz",
                "java",
                "-Xmx48m",
                "-XX:+ExitOnOutOfMemoryError",
                Tool.program(Child.class, "fill")));

    assertThat(result.expect(3).err())
        .containsPattern("The heap ran out while allocating .* at .*Child.keep");
    assertThat(Tool.fileNames(folder)).contains("out.oom.pb.gz");
  }

  @Test
  void stockJvmRunsUnharmedAndStillRefusesWrongOptions() throws Exception {
    String program = "\"$1\" -XX:+Typo -version; \"$1\" \"${@:2}\" && java \"${@:2}\"";
    Result result =
        Running.finish(
            run(
                "-o",
                "out.pb.gz",
                "bash",
                "-c",
                program,
                "bash",
                Tool.STOCK_JAVA,
                Tool.program(Child.class, "exit", 0)));

    assertThat(result.expect(0).out()).isEqualTo("null\nnull\n");
    assertThat(result.err()).containsOnlyOnce("Unrecognized VM option").contains("'Typo'");
    assertThat(Tool.fileNames(folder)).containsExactly("out.pb.gz");
  }

  /** The list is a local variable, so the profile at exit has nothing of it. */
  @Test
  void profileOfAFatalOutOfMemoryErrorCountsInPlaceOfTheOneAtExit() throws Exception {
    Result result =
        Running.finish(
            run("-o", "out.pb.gz", "java", "-Xmx48m", Tool.program(Child.class, "fillLocally")));
    assertThat(Tool.fileNames(folder)).containsExactly("out.oom.pb.gz", "out.pb.gz");
    String leader = "(?s)inuse_space: .*Child.keep";
    assertThat(result.expect(1).err()).containsPattern(leader);
    Result top = Tool.call("top", folder).expect(0);
    assertThat(top.out()).containsPattern(leader);
    assertThat(top.err()).contains("The heap ran out");
  }

  @Test
  void profileGoesWhereALinkLeads() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("target.pb.gz"));
    Running.finish(run("-o", link, child("exit", 0))).expect(0);
    assertThat(link).isSymbolicLink();
    assertThat(Tool.fileNames(folder)).containsExactly("link", "target.pb.gz");
    assertThat(Profile.read(link).comment("trigger")).contains("exit");
  }

  @Test
  void refusesBeforeItRunsTheCommand() throws Exception {
    Files.createFile(folder.resolve("file"));

    assertThat(Running.finish(run("--rate", "lots", "touch", "ran")).expect(2).err())
        .contains("--rate", "'lots'");
    assertThat(Running.finish(run("-o", "file/out.pb.gz", "touch", "ran")).expect(1).err())
        .contains("file is not a folder");
    assertThat(Running.finish(run("no-such-command")).expect(127).err())
        .isEqualTo("heapsampler: no-such-command: command not found\n");
    assertThat(Running.finish(run("--help")).expect(0).out()).contains("Usage: heapsampler run");
    assertThat(Tool.fileNames(folder)).containsExactly("file");
  }
}
