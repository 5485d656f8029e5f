// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;

/** Makes the answers that need a profile, at a pace that the application can bear. */
final class Profiles {
  /** Each holds a thread and the counts at its start. */
  private static final int MAX_OPEN_WINDOWS = 4;

  private static final Duration LEAST_COLLECTION_COST = Duration.ofSeconds(1);
  private static final int CLOCK_TIME_PER_COLLECTION_TIME = 10;

  private final ServedRecording recording;
  private final HeapShare share = HeapShare.of(Runtime.getRuntime().maxMemory());
  private final SharedWork work = new SharedWork();
  private final Allowance collections = new Allowance(Duration.ofSeconds(10));
  private final Semaphore windows = new Semaphore(MAX_OPEN_WINDOWS);

  /** Used only by the job whose turn it is. */
  private @Nullable Cut cut;

  /** Makes something of a source that is open only during the call. */
  private interface Use<S, T> {
    T of(S source) throws IOException;
  }

  Profiles(ServedRecording recording) {
    this.recording = recording;
  }

  Response whole(boolean gc) {
    return shared("whole", gc, dump -> Response.download("heap.pb.gz", Body.of(dump)));
  }

  Response scrape(SampleType defaultType, boolean gc) {
    return shared(
        defaultType, gc, dump -> withScrape(dump, scrape -> download(scrape, defaultType)));
  }

  Response report(boolean gc) {
    return shared("report", gc, dump -> Response.html(Page.of(dump, share)));
  }

  /** Returns what changes from now until the window has passed. */
  Response difference(SampleType defaultType, boolean gc, Duration window) {
    if (!windows.tryAcquire()) {
      throw Refusal.busy(MAX_OPEN_WINDOWS + " requests with seconds= are already waiting.");
    }
    try {
      Scrape.Baseline baseline =
          work.run(() -> withDump(mayCollect(gc), dump -> withScrape(dump, Scrape::baseline)));
      SharedWork.sleep(window);
      Use<Scrape, Response> change = scrape -> download(scrape.subtract(baseline), defaultType);
      return work.run(() -> render(gc, dump -> withScrape(dump, change)));
    } finally {
      windows.release();
    }
  }

  private Response shared(Object kind, boolean gc, Use<ScratchFile, Response> rendering) {
    return work.share(List.of(kind, gc), () -> render(gc, rendering));
  }

  private Response render(boolean gc, Use<ScratchFile, Response> rendering) throws IOException {
    boolean collect = mayCollect(gc);
    Response response = withDump(collect, rendering);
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

  private <T> T withDump(boolean collect, Use<ScratchFile, T> use) throws IOException {
    long start = System.nanoTime();
    try (ScratchFile dump = recording.dump(collect)) {
      if (collect) {
        long cost = (System.nanoTime() - start) * CLOCK_TIME_PER_COLLECTION_TIME;
        collections.spend(Duration.ofNanos(Math.max(cost, LEAST_COLLECTION_COST.toNanos())));
      }
      return use.of(dump);
    }
  }

  private <T> T withScrape(ScratchFile file, Use<Scrape, T> use) throws IOException {
    try (DiskTables tables = new DiskTables(share.cacheBytes())) {
      Dump dump = new Dump(file::input, tables);
      String id = dump.header().recordingId().orElse("");
      if (cut == null || !cut.recordingId().equals(id)) {
        cut = new Cut(id, share.scrapeScale());
      }
      return use.of(cut.apply(dump));
    }
  }

  private static Response download(Scrape scrape, SampleType defaultType) throws IOException {
    String name = defaultType == SampleType.ALLOC_SPACE ? "allocs" : "heap";
    return Response.download(name, Body.onDisk(out -> scrape.encode(defaultType, out)));
  }
}
