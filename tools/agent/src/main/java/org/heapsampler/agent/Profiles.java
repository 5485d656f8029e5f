// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.heapsampler.analysis.Report;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;

/** Makes the answers that need a profile, at a pace that the application can bear. */
final class Profiles {
  /** Each holds a thread and the counts at its start. */
  private static final int MAX_OPEN_WINDOWS = 4;

  private static final Duration LEAST_COLLECTION_COST = Duration.ofSeconds(1);
  private static final int CLOCK_TIME_PER_COLLECTION_TIME = 10;

  private final ServedRecording recording;
  private final SharedWork work = new SharedWork();
  private final Allowance collections = new Allowance(Duration.ofSeconds(10));
  private final Semaphore windows = new Semaphore(MAX_OPEN_WINDOWS);

  /** Used only by the job whose turn it is. */
  private @Nullable Cut cut;

  private interface Rendering {
    Response of(byte[] dump) throws IOException;
  }

  Profiles(ServedRecording recording) {
    this.recording = recording;
  }

  Response whole(boolean gc) {
    return shared("whole", gc, dump -> Response.download("heap.pb.gz", dump));
  }

  Response scrape(SampleType defaultType, boolean gc) {
    return shared(defaultType, gc, dump -> download(cut(Dump.open(dump)), defaultType));
  }

  Response report(boolean gc) {
    return shared("report", gc, this::report);
  }

  /** Returns what changes from now until the window has passed. */
  Response difference(SampleType defaultType, boolean gc, Duration window) {
    if (!windows.tryAcquire()) {
      throw Refusal.busy(MAX_OPEN_WINDOWS + " requests with seconds= are already waiting.");
    }
    try {
      Scrape.Baseline baseline = work.run(() -> cut(Dump.open(dump(mayCollect(gc)))).baseline());
      SharedWork.sleep(window);
      return work.run(
          () -> render(gc, dump -> download(cut(Dump.open(dump)).since(baseline), defaultType)));
    } finally {
      windows.release();
    }
  }

  private Response shared(Object kind, boolean gc, Rendering rendering) {
    return work.share(List.of(kind, gc), () -> render(gc, rendering));
  }

  private Response render(boolean gc, Rendering rendering) throws IOException {
    boolean collect = mayCollect(gc);
    Response response = rendering.of(dump(collect));
    if (collect == gc) {
      return response;
    }
    Map<String, String> headers = new HashMap<>(response.headers());
    headers.put("Heapsampler-Collection", "skipped: gc=1 was asked for too often");
    return new Response(response.status(), response.contentType(), response.body(), headers);
  }

  private boolean mayCollect(boolean wanted) {
    return wanted && collections.delay().isZero();
  }

  private byte[] dump(boolean collect) {
    long start = System.nanoTime();
    byte[] dump = recording.dump(collect);
    if (collect) {
      long cost = (System.nanoTime() - start) * CLOCK_TIME_PER_COLLECTION_TIME;
      collections.spend(Duration.ofNanos(Math.max(cost, LEAST_COLLECTION_COST.toNanos())));
    }
    return dump;
  }

  private Scrape cut(Dump dump) throws IOException {
    String id = dump.header().recordingId().orElse("");
    if (cut == null || !cut.recordingId().equals(id)) {
      cut = new Cut(id);
    }
    return cut.apply(dump);
  }

  private static Response download(Scrape scrape, SampleType defaultType) throws IOException {
    String name = defaultType == SampleType.ALLOC_SPACE ? "allocs" : "heap";
    return Response.download(name, scrape.encode(defaultType));
  }

  private Response report(byte[] bytes) throws IOException {
    Dump dump = Dump.open(bytes);
    String title = "JVM " + ProcessHandle.current().pid();
    Profile profile = dump.whole().orElse(null);
    if (profile == null) {
      title += ", largest stacks (all are in /heap.pb.gz)";
      profile = Profile.read(cut(dump).encode(SampleType.INUSE_SPACE));
    }
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    try (Writer out = new OutputStreamWriter(page, UTF_8)) {
      Report.of(title, List.of(profile)).write(out);
    }
    return Response.html(page.toByteArray());
  }
}
