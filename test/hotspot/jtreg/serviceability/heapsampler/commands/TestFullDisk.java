// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=file-size-limit
 * @summary A write that fails midway is reported, and harms neither program nor earlier file
 * @requires os.family == "linux"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* App jtreg.SkippedException
 * @run driver TestFullDisk limit
 */

/*
 * @test id=small-disk
 * @summary The same on a disk that is really full or read-only, where the test may mount one
 * @requires os.family == "linux"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* App jtreg.SkippedException
 * @run driver TestFullDisk mount
 */

import static heapsampler.Commands.checkRefused;

import heapsampler.Allocate;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Generated;
import heapsampler.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import jtreg.SkippedException;

public class TestFullDisk {
  private static final int ROOM_KB = 64;

  /** A private mount namespace takes its mounts with it when the child ends. */
  private static final List<String> UNSHARE = List.of("unshare", "--map-root-user", "--mount");

  public static void main(String[] args) throws IOException {
    if (args[0].equals("limit")) {
      // POSIX counts the limit in blocks of 512 bytes.
      checkWritesFail(List.of(), "ulimit -f " + 2 * ROOM_KB, "File too large");
    } else {
      if (Child.start(Folder.create().path(), shell(UNSHARE, mount("ro"))).awaitExit() != 0) {
        throw new SkippedException("mounting is not allowed here");
      }
      checkWritesFail(UNSHARE, mount("size=" + ROOM_KB + "k"), "No space left on device");
      checkReadOnlyFolder();
    }
  }

  private static String mount(String options) {
    return "mount -t tmpfs -o " + options + " tmpfs . && cd \"$PWD\"";
  }

  private static List<String> shell(List<String> wrapper, String script) {
    List<String> command = new ArrayList<>(List.of("env"));
    command.addAll(wrapper);
    command.addAll(List.of("sh", "-c", script, "sh"));
    return command;
  }

  private static Child java(List<String> wrapper, String setUp, String... arguments) {
    List<String> command = shell(wrapper, setUp + " && exec \"$@\"");
    command.addAll(Child.javaCommand(Child.tool("java"), arguments));
    return Child.start(Folder.create().path(), command);
  }

  private static void checkWritesFail(List<String> wrapper, String setUp, String cause) {
    try (Child child = java(wrapper, setUp, "-XX:-UsePerfData", Writer.class.getName(), cause)) {
      child.awaitOutput("periodic.pb.gz");
      child.process().getOutputStream().close();
      List<String> warnings =
          child.succeeds().lines().filter(line -> line.contains("[warning]")).toList();
      Check.contains(warnings.getFirst(), "periodic.pb.gz", cause);
      Check.contains(String.join("\n", warnings), "heap.pb.gz");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static void checkReadOnlyFolder() {
    String cause = "Read-only file system";
    String flag = "-XX:StartHeapSampling";
    Check.contains(java(UNSHARE, mount("ro"), flag + "=file=a.pb.gz", "App").fails(), cause);
    Check.contains(java(UNSHARE, mount("ro"), flag, "App").succeeds(), "warning", cause, "ready");
  }

  /** Writes a profile that fits, and then ones that do not: by dump, by interval and at exit. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) throws IOException {
      Recording.start("rate=0 depth=1 file=heap.pb.gz");
      Commands.dump("name=test gc=false");
      byte[] earlier = Files.readAllBytes(Path.of("heap.pb.gz"));
      allocateUnderLongNames();
      checkRefused(() -> Commands.dump("name=test"), IOException.class, "heap.pb.gz", args[0]);
      Check.that(Arrays.equals(earlier, Files.readAllBytes(Path.of("heap.pb.gz"))), "file changed");
      Check.equal(List.of("heap.pb.gz"), new Folder(Path.of(".")).names(), "files");

      Recording periodic = Recording.start("p", "rate=0 depth=1 interval=50ms file=periodic.pb.gz");
      allocateUnderLongNames();
      Check.equal(-1, System.in.read(), "input");
      Check.equal("running", periodic.status().text("state"), "state after a failed write");
    }

    /** Random letters do not compress below half their length. */
    private static void allocateUnderLongNames() {
      Random random = new Random(1);
      for (int i = 0; i < 4 * ROOM_KB; i++) {
        String name =
            random.ints(1024, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
        Allocate.sink = new Generated("Big", name).newInstance();
      }
    }
  }
}
