// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.heapsampler.cli.programs.Child;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each {@code heapsampler} command line of the manual, with the lines around it that start a
 * JVM or read a profile. Only a pid and the length of a recording are filled in. {@link
 * WalkThroughTest} has the blocks of the walk-through.
 */
class ManualTest {
  /** A name alone, or with {@code FILE} or {@code COMMAND}, is a mention or a synopsis. */
  private static final Pattern OURS =
      Pattern.compile("(?m)^ *(\\S*/)?heapsampler (?!.*(FILE|COMMAND))(--\\w|[a-z]+ +[^#\\s])");

  private static final Pattern COMPANION = Pattern.compile("^ *(java|jcmd|go tool pprof) ");

  private static final String APP =
      """
      public class App {
        static byte[] kept = new byte[30 << 20];

        public static void main(String[] args) throws InterruptedException {
          Thread.sleep(200);
        }
      }
      """;

  @TempDir static Path app;
  @TempDir Path folder;

  record Example(Page page, String commands) {
    boolean runsMaven() {
      return commands.contains("-- mvn ");
    }
  }

  static List<Example> examples() throws IOException {
    List<Example> examples = new ArrayList<>();
    for (Page page : Page.all()) {
      List<String> code = new ArrayList<>(page.spans());
      if (!page.equals(Page.WALK_THROUGH)) {
        page.blocks().forEach(block -> code.add(block.text()));
      }
      code.stream()
          .filter(OURS.asPredicate())
          .forEach(text -> examples.add(new Example(page, commandsIn(text))));
    }
    return examples;
  }

  private static String commandsIn(String code) {
    return code.replace("\\\n", "")
        .lines()
        .filter(OURS.asPredicate().or(COMPANION.asPredicate()))
        .collect(joining("\n"));
  }

  static Stream<Example> examplesWithoutMaven() throws IOException {
    return examples().stream().filter(example -> !example.runsMaven());
  }

  static Stream<Example> examplesWithMaven() throws IOException {
    return examples().stream().filter(Example::runsMaven);
  }

  @BeforeAll
  static void buildApp() throws IOException {
    Path source = Files.writeString(app.resolve("App.java"), APP);
    runTool("javac", "--release", "17", source.toString());
    runTool("jar", "cfe", app + "/app.jar", "App", "-C", app.toString(), "App.class");
  }

  private static void runTool(String name, String... args) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }

  @Test
  void examplesAreFoundInBlocksAndInSentences() throws IOException {
    assertThat(examples())
        .map(example -> example.page.path())
        .contains(
            "README.md",
            "docs/commands.md",
            "docs/shipping.md",
            "docs/tools.md",
            Page.WALK_THROUGH.path());
  }

  @ParameterizedTest
  @MethodSource("examplesWithoutMaven")
  void exampleWorksAsPrinted(Example example) throws Exception {
    for (String name : Tool.fileNames(app)) {
      Files.copy(app.resolve(name), folder.resolve(name));
    }
    for (String name : List.of("heap", "main", "branch")) {
      Files.copy(Tool.FORMAT_1, folder.resolve(name + ".pb.gz"));
    }
    Path unpacked =
        folder.resolve(
            "heapsampler-%s-jdk-25".formatted(System.getProperty("heapsampler.version")));
    Files.createSymbolicLink(unpacked, Tool.JDK);
    try (Running service = new Running(Tool.java(folder, Tool.program(Child.class, "serve")))) {
      service.awaitOutput("ready");
      String commands =
          example
              .commands
              .replaceAll("(?<=record |census |jcmd )(PID|\\d+)", Long.toString(service.pid()))
              .replaceAll("--for \\S+", "--for 200ms")
              .replaceAll("(?m)(?<=^| )~/", "./");
      Result result = Running.finish(Tool.shell(folder, commands)).expect(0);
      assertThat(result.out() + result.err()).isNotBlank().doesNotContain("heapsampler: ");
    } finally {
      Files.delete(unpacked);
    }
  }

  @ParameterizedTest
  @MethodSource("examplesWithMaven")
  void mavenAndEachOfItsForkedTestJvmsGetAProfile(Example example) throws Exception {
    Files.writeString(
        folder.resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent>
            <groupId>org.heapsampler</groupId>
            <artifactId>heapsampler-parent</artifactId>
            <version>%s</version>
            <relativePath>%s</relativePath>
          </parent>
          <artifactId>sample</artifactId>
        </project>
        """
            .formatted(
                System.getProperty("heapsampler.version"),
                folder.relativize(Path.of("../pom.xml").toRealPath())));
    Files.writeString(
        Files.createDirectory(folder.resolve(".mvn")).resolve("maven.config"),
        "-B\n-q\n-Dquick\n-DreuseForks=false\n");
    Path sources = Files.createDirectories(folder.resolve("src/test/java"));
    for (String name : List.of("FirstTest", "SecondTest")) {
      Files.writeString(
          sources.resolve(name + ".java"),
          "class %s { static Object kept; @org.junit.jupiter.api.Test void big() { kept = new byte[30 << 20]; } }"
              .formatted(name));
    }
    ProcessBuilder maven = Tool.shell(folder, example.commands);
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    Result result = Running.finish(maven).expect(0);

    assertThat(result.err().lines()).filteredOn(line -> line.startsWith("Wrote ")).hasSize(3);
    assertThat(result.err()).contains("FirstTest.big(", "SecondTest.big(");
  }

  @Test
  void javaExampleOfTheToolsPageListsTheSites() throws Exception {
    Page.Block example =
        new Page("docs/tools.md")
            .blocks().stream()
                .filter(block -> block.language().equals("java"))
                .findFirst()
                .orElseThrow();
    Files.copy(Tool.FORMAT_1, folder.resolve("heap.pb.gz"));
    Files.writeString(
        folder.resolve("Example.java"),
        "import org.heapsampler.analysis.*; import org.heapsampler.api.*; void main() throws IOException { %s }"
            .formatted(example.text()));
    assertThat(Running.finish(Tool.java(folder, "-cp", Tool.JAR, "Example.java")).expect(0).out())
        .contains(") 300 KiB\n");
  }
}
