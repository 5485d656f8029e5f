// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.offheap.Blocks.EVERYTHING;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Recording;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** async-profiler redirects the same imports. Both must count, whichever starts or ends first. */
public final class BesideNativemem {
  private static final int COUNT = 50;

  private final String agent;
  private final Library library = Library.byJni(Binding.EAGER.copy());

  private BesideNativemem(String agent) {
    this.agent = agent;
  }

  public static void main(String[] args) throws IOException {
    BesideNativemem test = new BesideNativemem(args[0]);
    for (boolean theyStartFirst : List.of(false, true)) {
      for (boolean theyEndFirst : List.of(false, true)) {
        test.overlap(theyStartFirst, theyEndFirst);
      }
    }
  }

  private void tell(String command) {
    String output = Commands.invoke("jvmtiAgentLoad", "'" + agent + "' '" + command + "'");
    Check.contains(output, "return code: 0");
  }

  private void overlap(boolean theyStartFirst, boolean theyEndFirst) throws IOException {
    String order = "they start first: " + theyStartFirst + ", they end first: " + theyEndFirst;
    System.out.println(order);
    if (theyStartFirst) {
      tell("start,nativemem");
    }
    Recording recording = Recording.start(EVERYTHING);
    if (!theyStartFirst) {
      tell("start,nativemem");
    }
    work();
    checkOurs(recording, 1);
    if (theyEndFirst) {
      stopAndCheckTheirs(1);
      work();
      checkOurs(recording, 2);
      recording.close();
    } else {
      recording.close();
      work();
      stopAndCheckTheirs(2);
    }
    work();
  }

  private void work() {
    Blocks.keep(library.malloc(), COUNT, SIZE).close();
  }

  private void checkOurs(Recording recording, int rounds) {
    Blocks.checkExact(Blocks.rows(recording.dump(), SIZE), 2L * COUNT * rounds, 0, SIZE, "ours");
  }

  private void stopAndCheckTheirs(int rounds) throws IOException {
    Path file = Folder.create().resolve("theirs.txt");
    tell("stop,collapsed,total,file=" + Path.of("").toAbsolutePath().relativize(file));
    long bytes =
        Files.readAllLines(file).stream()
            .filter(line -> line.contains("JniFunctions.allocate"))
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
    Check.atLeast(2L * COUNT * rounds * SIZE, bytes, "bytes that async-profiler saw");
  }
}
