// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary jcmd drives a runtime of java.base alone from outside, and its exit status is true
 * @requires os.family == "linux" & (jlink.packagedModules | jlink.runtime.linkable)
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* App
 * @run driver TestJcmd
 */

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

public class TestJcmd {
  public static void main(String[] args) throws IOException {
    Folder folder = Folder.create();
    String flag = "-XX:StartHeapSampling=file=exit.pb.gz";
    List<String> command = Child.javaCommand(linkJavaBase(), flag, "App", "serve");
    try (Child app = Child.start(folder.path(), command)) {
      app.awaitOutput("ready");
      app.jcmd("HeapSampler.start", "name=late", "rate=1k").succeeds();
      app.process().getOutputStream().write('\n');
      app.process().getOutputStream().flush();
      app.awaitOutput("replaced");
      checkDumps(app, folder);
      checkOtherScripts(app);
      checkFailures(app);

      app.jcmd("HeapSampler.stop").succeeds();
      String output = app.jcmd("HeapSampler.status").succeeds();
      Status status = Status.parse(output.substring(output.indexOf('\n')));
      Check.equal("stopped", status.recording("default").text("state"), "the flag's recording");
      Check.equal("running", status.recording("late").text("state"), "jcmd's recording");

      app.process().getOutputStream().close();
      app.succeeds();
    }
    Check.equal(List.of("exit.pb.gz", "my profiles"), folder.names(), "files");
    Check.equal("exit", folder.profile("exit.pb.gz").comments().text("trigger"), "trigger");
  }

  private static Path linkJavaBase() {
    Folder folder = Folder.create();
    String jlink = Child.tool("jlink").toString();
    Child.start(folder.path(), List.of(jlink, "--add-modules=java.base", "--output=runtime"))
        .succeeds();
    return folder.resolve("runtime/bin/java");
  }

  private static void checkDumps(Child app, Folder folder) {
    String name = "my profiles/a.pb.gz";
    String output = app.jcmd("HeapSampler.dump", "name=late", "file='" + name + "'").succeeds();
    Check.equal("" + folder.resolve(name), output.lines().toList().getLast(), "last line");
    String printed = app.jcmd("HeapSampler.dump", "name=late", "file=-", "gc=false").succeeds();
    for (Profile profile : List.of(folder.profile(name), Profile.parseDump(printed))) {
      Check.equal(App.KEPT_BYTES, Allocate.rows(profile).sum(ALLOC_SPACE), "allocated bytes");
      Check.equal(App.KEPT_BYTES, Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable bytes");
    }
  }

  /** Through a file of commands and a listing, which work in any locale of this JVM. */
  private static void checkOtherScripts(Child app) throws IOException {
    Folder folder = Folder.create();
    String file = folder.path() + "/профиль 堆 🔥.pb.gz";
    Path commands = Files.writeString(Path.of("commands"), "HeapSampler.dump file='" + file + "'");
    Check.contains(app.jcmd("-f", commands.toString()).succeeds(), file);
    try (Stream<Path> files = Files.list(folder.path())) {
      Check.equal(List.of(file), files.map(path -> path.toUri().getPath()).toList(), "files");
    }
  }

  private static void checkFailures(Child app) {
    Check.contains(app.jcmd("HeapSampler.start").fails(), "default", "running");
    Check.contains(app.jcmd("HeapSampler.start", "name=x", "rate=0.5q").fails(), "rate", "0.5q");
    Check.contains(app.jcmd("HeapSampler.close", "name=nobody").fails(), "nobody");
    Check.contains(app.jcmd("HeapSampler.dump", "file='my profiles'").fails(), "Is a directory");
  }
}
