// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_OBJECTS;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent keeps to its share of the heap, and has the rest of its data in temporary files. */
class AgentHeapTest {
  private static final String HEAP = "/debug/pprof/heap";

  private final ExecutorService clients = Executors.newCachedThreadPool();

  @AfterEach
  void end() {
    clients.shutdown();
  }

  /** With these flags all the free heap is usable, so the agent gets its share and no more. */
  static Service withExactHeap(int heapMib, String agentOptions) throws IOException {
    return new Service(
        agentOptions,
        "-Xms" + heapMib + "m",
        "-Xmx" + heapMib + "m",
        "-XX:+UseSerialGC",
        "-XX:SurvivorRatio=1000",
        "-XX:MarkSweepDeadRatio=0",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:HeapSamplingMaxMemory=512m");
  }

  @ParameterizedTest
  @CsvSource({
    " 64, stacks 0 25000",
    " 64, deep 4000 1010",
    " 64, methods 5000 600",
    " 64, methods 100 30000",
    "256, methods 15000 200" // The least heap at which a scrape has its full size.
  })
  void withASixteenthOfTheHeapFreeEveryRequestIsServed(int heapMib, String work) throws Exception {
    try (Service service = withExactHeap(heapMib, "rate=256")) {
      service.application.ask(work);
      service.post("/stop");
      service.application.ask("fill " + (heapMib << 20) / 16);

      List<Service.Answer> answers =
          getAtOnce(
              service, List.of(HEAP + "?seconds=1", "/heap.pb.gz?gc=1", HEAP, "/", "/?paths=1"));
      Profile whole = answers.get(1).profile();
      Profile scrape = answers.get(2).profile();
      assertThat(answers.get(0).profile().total(ALLOC_SPACE)).isZero();
      assertThat(scrape.total(ALLOC_SPACE)).isPositive().isEqualTo(whole.total(ALLOC_SPACE));
      assertThat(scrape.total(ALLOC_OBJECTS)).isEqualTo(whole.total(ALLOC_OBJECTS));
      assertThat(scrape.rows()).allMatch(row -> row.depth() <= 1000);
      assertThat(
              new GZIPInputStream(new ByteArrayInputStream(answers.get(2).bytes())).readAllBytes())
          .hasSizeLessThan(2 << 20);
      assertThat(answers.get(3).body()).contains("largest stacks", "" + whole.total(ALLOC_SPACE));
      assertThat(answers.get(4).status()).isEqualTo(200);
      service.application.finish(0);
    }
  }

  @Test
  void noTemporaryFileOutlivesItsAnswer(@TempDir Path parent) throws Exception {
    Path folder = Files.createDirectory(parent.resolve("100%t of, it"));
    try (Service service = new Service("rate=256", "-Xmx64m", "-Djava.io.tmpdir=" + folder)) {
      service.application.ask("methods 500 400");
      service.post("/stop");
      List<String> targets = new ArrayList<>();
      Stream.of("/", HEAP, "/heap.pb.gz").forEach(to -> targets.addAll(Collections.nCopies(5, to)));
      assertThat(getAtOnce(service, targets)).allMatch(answer -> answer.status() == 200);

      assertThat(folder).isEmptyDirectory();
      // The agent closes a file just after its last byte is sent.
      while (hasFileOpenIn(folder, service.application.pid())) {
        Thread.sleep(10);
      }
    }
  }

  @Test
  void sharedMemoryStandsInForAMissingTemporaryFolder(@TempDir Path parent) throws IOException {
    try (Service service = new Service("", "-Djava.io.tmpdir=" + parent.resolve("missing"))) {
      assertThat(service.get(HEAP).profile().recordingId()).isPresent();
      assertThat(parent).isEmptyDirectory();
    }
  }

  private List<Service.Answer> getAtOnce(Service service, List<String> targets) throws Exception {
    List<Callable<Service.Answer>> requests = new ArrayList<>();
    targets.forEach(target -> requests.add(() -> service.get(target)));
    List<Service.Answer> answers = new ArrayList<>();
    for (Future<Service.Answer> answer : clients.invokeAll(requests)) {
      answers.add(answer.get());
    }
    return answers;
  }

  private static boolean hasFileOpenIn(Path folder, long pid) throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.anyMatch(descriptor -> leadsInto(folder, descriptor));
    }
  }

  private static boolean leadsInto(Path folder, Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).startsWith(folder);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
