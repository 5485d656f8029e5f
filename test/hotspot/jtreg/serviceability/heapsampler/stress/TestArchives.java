// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The sampler works while a CDS archive or an AOT cache is made, and when one is used
 * @requires vm.jvmti & vm.cds.default.archive.available & vm.cds.supports.aot.class.linking & vm.flagless
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native/timeout=300 TestArchives
 */

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.jvmti.Launch;
import heapsampler.jvmti.Trail;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

public class TestArchives {
  private static final String JAR = "cases.jar";
  private static final String RECORD = "-XX:StartHeapSampling=rate=1k,file=archive-%p.pb.gz";

  public static void main(String[] args) throws Exception {
    makeJar();
    Cases.run(TestArchives.class, args);
  }

  /** Only classes from a jar are archived. */
  private static void makeJar() {
    List<String> arguments = new ArrayList<>(List.of("--create", "--file", JAR));
    for (String folder : System.getProperty("test.class.path").split(File.pathSeparator, -1)) {
      arguments.addAll(List.of("-C", folder, "."));
    }
    ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
    Check.equal(0, jar.run(System.out, System.err, arguments.toArray(String[]::new)), "jar");
  }

  private static String runCases(String... options) {
    List<String> all = new ArrayList<>(List.of("-cp", JAR, RECORD));
    all.addAll(List.of(options));
    return RunCases.inChild(all, List.of(BasicCases.class));
  }

  private static void checkTrailIsArchived(String... options) throws IOException {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("-Xlog:class+load:file=loaded.log::filecount=0");
    runCases(all.toArray(String[]::new));
    String source = Trail.class.getName() + " source: shared objects file";
    Check.that(Files.readString(Path.of("loaded.log")).contains(source), "not from the archive");
  }

  @Case
  static void aDynamicArchive() throws IOException {
    runCases("-XX:ArchiveClassesAtExit=cases.jsa");
    checkTrailIsArchived("-Xshare:on", "-XX:SharedArchiveFile=cases.jsa");
  }

  @Case
  static void anAotCache() throws IOException {
    runCases("-XX:AOTMode=record", "-XX:AOTConfiguration=cases.aotconf");
    Launch.succeeds(
        List.of(
            "-cp",
            JAR,
            RECORD,
            "-XX:AOTMode=create",
            "-XX:AOTConfiguration=cases.aotconf",
            "-XX:AOTCache=cases.aot"));
    checkTrailIsArchived("-XX:AOTMode=on", "-XX:AOTCache=cases.aot");
  }
}
